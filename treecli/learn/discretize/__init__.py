"""Turning numbers into bins."""
