"""The two ways in which work stops early without there being a bug."""


class Refusal(Exception):
    """A failure that the user can mend. The message names the file, the place and the remedy.

    The window shows `message` alone, so advice that names a flag or a command goes in `hint`.
    """

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".rstrip()


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class MissingData(Refusal):
    """The study lacks what a method learns from."""
