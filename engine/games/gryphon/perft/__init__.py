"""Perft's last plies."""
