"""The files in which Sphinx lists a manual's pages."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from urllib.parse import quote

from utils.inflate import inflate
from utils.records.analysis import Listing, SiteIndex, Source
from utils.urls import folder_of

SPHINX_SEARCH = "sphinx-search"
SPHINX_SEARCH_IN_FOLDERS = "sphinx-search-folders"
# name, domain:role, priority, address, title; names may hold spaces.
_INVENTORY_LINE = re.compile(r"^.+? \S+:\S+ -?\d+ ([^ #\n]*)", re.MULTILINE)


def read_sphinx_search(
    source: Source, limit: int, folders: bool = False
) -> Listing:
    """`Search.setIndex({...})`. Before Sphinx 5 the keys are bare, and before
    1.5 the documents are under `filenames`."""
    text = source.body.decode(errors="replace")
    literal = text[text.index("{") : text.rindex("}") + 1]
    try:
        index = json.loads(literal)
    except ValueError:
        import chompjs

        index = chompjs.parse_js_object(literal)
    names = index["docnames"] if "docnames" in index else index["filenames"]
    if folders:
        paths = [re.sub(r"(^|/)index/$", r"\1", f"{n}/") for n in names]
    else:
        paths = [f"{name}.html" for name in names]
    return Listing([f"./{quote(path)}" for path in paths])


def read_sphinx_inventory(source: Source, limit: int) -> Listing:
    """Four comment lines, then zlib. Version 1 is three lines, then text."""
    if source.body.startswith(b"# Sphinx inventory version 1"):
        lines = source.body.decode(errors="replace").splitlines()[3:]
        pages = [line.split()[-1] for line in lines if line.strip()]
    else:
        packed = source.body.split(b"\n", 4)[4]
        text = inflate(packed, limit).decode(errors="replace")
        pages = _INVENTORY_LINE.findall(text)
    # Every inventory names the module index, whether or not it was built.
    unsure = re.compile(r"(py-modindex|genindex|search)(\.html|/)$|.*\$$")
    return Listing([p for p in dict.fromkeys(pages) if not unsure.match(p)])


def for_this_build(
    index: SiteIndex, links: Mapping[str, Sequence[str]]
) -> SiteIndex:
    """Choose the reader by the links: a page is `a.html` or `a/`.

    Sphinx's search index does not say which of the two a build uses.
    """
    if index.reader != SPHINX_SEARCH:
        return index
    root = folder_of(index.url)
    own = [url for url in chain(*links.values()) if url.startswith(root)]
    if any(url.endswith(".html") for url in own):
        return index
    if any(url.endswith("/") and url != root for url in own):
        return SiteIndex(index.url, SPHINX_SEARCH_IN_FOLDERS)
    return index
