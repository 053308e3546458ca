"""The training rows of a growing tree, kept in the order of each attribute."""
