"""Single trees that learn from a forest's predictions, and the rows that they learn from."""
