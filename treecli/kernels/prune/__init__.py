"""C4.5's error-based pruning, with subtree raising."""
