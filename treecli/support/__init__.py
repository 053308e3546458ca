"""Errors, notices, progress, threads, signals and safe output files."""
