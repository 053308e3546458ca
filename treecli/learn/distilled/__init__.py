"""Single trees that learn from a forest's predictions."""
