"""The errors that are shown to the user as a plain message."""

EXIT_INTERRUPTED = 130


class Docs2VaultError(Exception):
    """An error that ends the command."""

    exit_code = 1


class ConfigError(Docs2VaultError):
    """A mistake in the arguments or in the config file."""

    exit_code = 2


class PageError(Exception):
    """One page cannot be processed, and trying again would not help."""


class TransientError(Exception):
    """One attempt at a URL failed in a way that may pass."""


def describe_import_error(error: ImportError) -> str:
    advice = "Install the requirements: pip install -r requirements.txt"
    if "DLL load failed" in str(error):
        advice = (
            "This PC probably lacks MSVCP140.dll: install the Microsoft "
            "Visual C++ Redistributable (x64), and run again."
        )
    return f"A library cannot be loaded ({error}). {advice}"
