"""The two ways in which work stops early without there being a bug."""


class Refusal(Exception):
    """A failure that the user can mend. The message names the file, the place and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
