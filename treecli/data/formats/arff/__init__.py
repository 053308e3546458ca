"""ARFF, and KEEL's variant of it."""
