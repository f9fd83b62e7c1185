"""Scores setups rather than engines: a round robin in which one engine plays every side."""
