"""The rule learners."""
