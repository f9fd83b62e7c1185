"""A Python function as an engine."""
