"""A rule set as text and as tables."""
