"""The browser board: a small server and its page."""
