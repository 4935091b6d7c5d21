"""Ways in which a URL, or a whole host, gives no page."""

from utils.errors import PageError, TransientError
from utils.tasks import Cause


class Declined(Exception):
    """A final answer about one URL, to be reported with its cause."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class LoginNeeded(Declined):
    def __init__(self, message: str) -> None:
        super().__init__(Cause.LOGIN, message)


class ServerFault(TransientError):
    """No answer, or one that says the server is in trouble."""


class HostDown(Exception):
    """The host answers nothing, so its URLs wait for a later run."""

    def __init__(self, host: str, message: str) -> None:
        super().__init__(message)
        self.host = host


class NoBrowser(Exception):
    """No browser is installed, or it does not start."""


# These end one task. Any other error ends the run.
ABOUT_ONE_URL = (Declined, HostDown, NoBrowser, PageError, TransientError)
