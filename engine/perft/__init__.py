"""Counting the sequences of legal plies, and the suites that list such counts."""
