"""What is shown of a table: its profile, its bins and its rows."""
