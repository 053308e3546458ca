"""The search for the best test at one node."""
