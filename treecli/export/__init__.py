"""Models as programs that other systems run."""
