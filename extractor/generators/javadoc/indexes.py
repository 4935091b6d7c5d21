"""The file in which Javadoc lists its packages."""

import re

from utils.records.analysis import Listing, Source

_NAME = re.compile(r"[\w$.:-]+")
_UNNAMED = ("名前のないパッケージ", "未命名程序包")


def read_javadoc_packages(source: Source, limit: int) -> Listing:
    """One package a line, under `module:NAME` lines where there are any."""
    pages, module = [], ""
    lines = source.body.decode("utf-8-sig", errors="replace").splitlines()
    for line in filter(None, map(str.strip, lines)):
        if not _NAME.fullmatch(line) or line in _UNNAMED:
            # The unnamed package, in any language, lies in the top folder.
            pages.append("./package-summary.html")
        elif line.startswith("module:"):
            module = line.removeprefix("module:") + "/"
            pages.append(f"./{module}module-summary.html")
        else:
            folder = module + line.replace(".", "/")
            pages.append(f"./{folder}/package-summary.html")
    return Listing(pages, is_partial=True)
