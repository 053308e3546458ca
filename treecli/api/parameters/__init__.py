"""What callers pass to the functions: data, learners and options, and how each is declared and checked."""
