"""Alpha-beta: iterative deepening over a principal variation search."""
