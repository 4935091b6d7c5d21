"""The `docs2vault` package of an installed copy. A checkout does not use it.

The source has top-level names such as `crawler` and `utils`, which would clash
with other programs' names. So the wheel holds the source inside this package's
folder (see `pyproject.toml`), and importing the package puts that folder first
on the path.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))


def run() -> int:
    from main import run_as_program

    return run_as_program()
