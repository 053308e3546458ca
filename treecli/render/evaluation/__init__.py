"""The reports of evaluations and experiments."""
