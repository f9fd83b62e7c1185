"""Self-play data, and the training of evaluations."""
