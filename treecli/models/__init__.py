"""What learners return: trees, rule sets and cut points, their predictions and the model file."""
