"""What helps a user to type the right command: the help, and the replies to common mistakes."""
