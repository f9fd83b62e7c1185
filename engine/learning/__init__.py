"""Positions and moves as arrays and numbers, for other people's models. Only these modules need numpy."""
