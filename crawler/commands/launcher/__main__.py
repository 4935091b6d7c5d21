"""`python -m docs2vault`, for a PC whose scripts folder is not on the PATH."""

import sys

from . import run

if __name__ == "__main__":
    sys.argv[0] = "docs2vault"
    sys.exit(run())
