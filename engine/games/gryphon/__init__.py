"""Gryphon Chess, and plain chess as its simplest case."""
