"""What a run leaves behind: its journal, PGN and report."""
