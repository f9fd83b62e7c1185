"""What every game and both searches build on: bit tricks and the `Position` contract."""
