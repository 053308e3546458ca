"""Data sets x learners x repeated cross-validation: running, recording and comparing."""
