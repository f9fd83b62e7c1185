"""The manager's side of UGI and UCI: other engines as processes."""
