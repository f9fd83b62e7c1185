"""Tunes any engine's options by its games against itself."""
