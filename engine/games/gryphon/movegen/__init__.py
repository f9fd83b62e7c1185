"""The position's state, attacks, and the listing and making of moves."""
