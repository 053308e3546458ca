"""What is worked out about a table or a model: profiles, traces of induction, rule measures and importance."""
