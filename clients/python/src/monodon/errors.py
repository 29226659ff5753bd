"""What the package raises."""


class MonodonError(Exception):
    """The server refused or failed a call. `code` is its name for the cause, such as `table_not_found`."""

    # A DataLoader raises its worker's error anew, from the message alone.
    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class JobError(MonodonError):
    """A job failed or was cancelled."""
