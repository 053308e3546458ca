"""The tree learners: settings of one grower, followed by a choice of pruning."""
