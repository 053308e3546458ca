"""The schema, the instance table, readers and writers, and folds."""
