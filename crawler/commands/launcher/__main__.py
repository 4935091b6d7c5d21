"""`python -m docs2vault`, for a PC whose scripts folder is not on the PATH."""

import sys

from . import run

sys.argv[0] = "docs2vault"
sys.exit(run())
