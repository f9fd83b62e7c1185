"""Finds the mistakes in played games, with any engine."""
