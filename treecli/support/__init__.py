"""Errors, notices, progress, threads and safe output files."""
