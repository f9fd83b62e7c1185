"""The library of games: what is stored of each, how it changes, and its ways in and out."""
