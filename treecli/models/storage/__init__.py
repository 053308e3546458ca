"""The model file: versioned JSON, checked in full when it is read, because kernels trust what they are given."""
