"""Learning rules, and matching rows against them."""
