"""Fetch the corpora, and build training, development and test sets from them."""
