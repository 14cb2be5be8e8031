"""The experiments of the two papers, and the tables made from their results."""
