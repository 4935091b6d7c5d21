"""The file in which Javadoc lists its packages."""

from utils.records.analysis import Listing, Source


def read_javadoc_packages(source: Source, limit: int) -> Listing:
    """One package a line, under `module:NAME` lines where there are any."""
    pages, module = [], ""
    lines = source.body.decode(errors="replace").splitlines()
    for line in filter(None, map(str.strip, lines)):
        if line in ("unnamed package", "<Unnamed>"):
            pages.append("./package-summary.html")
        elif line.startswith("module:"):
            module = line.removeprefix("module:") + "/"
            pages.append(f"./{module}module-summary.html")
        else:
            folder = module + line.replace(".", "/")
            pages.append(f"./{folder}/package-summary.html")
    return Listing(pages, is_partial=True)
