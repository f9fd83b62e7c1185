"""Checks of another engine: its rules against ours, and its protocol."""
