"""One module for each command: parse, call the API, print."""
