"""The networks, in PyTorch. They know nothing of spaCy."""
