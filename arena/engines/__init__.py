"""The players, and their engines' processes."""
