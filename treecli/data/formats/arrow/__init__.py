"""Parquet and data frames, which come with types."""
