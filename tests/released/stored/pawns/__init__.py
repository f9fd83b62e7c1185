"""A race of pawns on a board of 6 by 6: the smallest whole game, to copy from."""
