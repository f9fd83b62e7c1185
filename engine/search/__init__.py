"""Alpha-beta and MCTS, for any game that keeps the `Position` contract."""
