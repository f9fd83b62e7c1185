"""Networks of format 1, which correct a game's hand-written evaluation. Nothing here may change what they score."""
