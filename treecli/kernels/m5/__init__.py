"""What M5 does differently from other trees: its split score, its linear models, and their pruning."""
