"""The game sitrang."""
