"""One command a file, each defining `command`."""
