"""How a learner chose each test and each cut, as `explain` shows it."""
