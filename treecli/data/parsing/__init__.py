"""Numbers, dates, times and missing values as text, in both directions."""
