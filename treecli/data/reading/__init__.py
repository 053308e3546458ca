"""From the raw columns of any format to a table: inferring types for training, and matching them for scoring."""
