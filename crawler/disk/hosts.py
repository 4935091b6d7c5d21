"""The host name under which a source on disk is mirrored.

It is made once, from the source's own name, and stays when the source moves.
"""

import itertools
import re
import unicodedata
from collections.abc import Container
from pathlib import Path

# 2.16.1, v8, 6u2, 2025 and 第3版, but not the 3 of lang3 or the 4 of log4j.
_VERSION = re.compile(r"(?<![a-z\d])(v|ver\.?)?\d+([._u-]\d+)*(?![a-z\d])")
_SUFFIX = re.compile(r"\.(zip|jar|[sx]?html?)$")
_LONGEST_NAME = 50


def without_version(path: Path) -> str:
    """What the releases of one source have in common."""
    name = unicodedata.normalize("NFKC", path.name).lower()
    name = _SUFFIX.sub("", name)
    return "-".join(re.findall(r"[^\W_]+", _VERSION.sub("", name)))


def host_for(path: Path, taken: Container[str] = ()) -> str:
    """`commons-io-2.16.1-javadoc.jar` gives `commons-io-javadoc.localhost`."""
    name = "-".join(re.findall(r"[a-z0-9]+", without_version(path)))
    name = name[:_LONGEST_NAME].strip("-") or "manual"
    numbers = itertools.chain([""], (f"-{n}" for n in itertools.count(2)))
    hosts = (f"{name}{number}.localhost" for number in numbers)
    return next(host for host in hosts if host not in taken)
