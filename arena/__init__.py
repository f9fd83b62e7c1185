"""Matches, tournaments, books, records, statistics, and checks of other engines."""
