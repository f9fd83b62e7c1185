class RunError(Exception):
    """A run cannot go on, through no fault of its settings. What it has finished is kept."""
