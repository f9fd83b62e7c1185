"""Monte Carlo tree search, with PUCT and a quiescence search at the leaves."""
