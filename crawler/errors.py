"""The exceptions for a URL, or a whole host, that gives no page."""

from utils.errors import PageError, TransientError
from utils.records.tasks import Cause


class Declined(Exception):
    """A URL gives no file, for a cause that a retry would not change."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class LoginNeeded(Declined):
    """The site shows a URL only to users who are signed in."""

    def __init__(self, message: str) -> None:
        super().__init__(Cause.LOGIN, message)


class ServerFault(TransientError):
    """The server did not answer, or answered with an error of its own."""


class HostDown(Exception):
    """A host does not answer, so its URLs wait for a later run.

    `url` is the URL whose answer told us to stay away, if there was one.
    """

    def __init__(self, host: str, message: str, url: str = "") -> None:
        super().__init__(message)
        self.host, self.url = host, url


class NoBrowser(Exception):
    """No browser is installed, or it does not start."""


# These end one task, and the run continues.
PER_URL_ERRORS = (Declined, HostDown, NoBrowser, PageError, TransientError)
