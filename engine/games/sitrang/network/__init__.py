"""What networks see of a position: features.pxd numbers it, and feature_sets.py says what the numbers mean."""
