"""Cross-validation, metrics and experiments."""
