"""A tree as flat arrays: growing it, passes over it, and sending rows down it."""
