"""Models and results as text, code and pictures."""
