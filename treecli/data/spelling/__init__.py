"""The ways in which people and programs spell numbers, dates and missing values."""
