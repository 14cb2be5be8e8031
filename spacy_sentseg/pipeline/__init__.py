"""spaCy components. Every `Language()` imports this package, so it stays light."""
