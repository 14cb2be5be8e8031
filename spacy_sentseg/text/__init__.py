"""Cleaning, tokens, features and windows. Depends on nothing else in the package."""
