"""Elo, the SPRT, ratings, and the standings that feed them."""
