"""The command line. `commands/` has a module for each command, and the rest is what they share."""
