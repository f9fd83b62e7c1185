"""Where games start: books that people bring, and openings that we generate."""
