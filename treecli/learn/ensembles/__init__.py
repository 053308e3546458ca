"""Learners of many trees: the random forest, and bagging and boosting around any tree learner."""
