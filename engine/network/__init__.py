"""A small network, updated incrementally, whose output corrects a game's hand-written evaluation."""
