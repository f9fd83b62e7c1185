class RunError(Exception):
    """A run cannot go on, through no fault of its settings. What it has finished is kept."""


class WriteError(RunError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}. Once that is mended, the same command carries on"
