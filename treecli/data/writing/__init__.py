"""Writing tables as CSV and ARFF."""
