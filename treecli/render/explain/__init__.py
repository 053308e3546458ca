"""The workings of a learner."""
