"""The game iro."""
