"""Parsing and writing text, and ranking, shuffling and cutting the columns of a table."""
