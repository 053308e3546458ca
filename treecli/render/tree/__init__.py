"""A tree as text."""
