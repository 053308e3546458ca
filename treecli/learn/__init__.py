"""Tree growing, pruning, rule induction and discretizers."""
