"""The table of exports. The command line's help is made from it too."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MIN_CHUNK_SIZE = 20


class ExportOptions(NamedTuple):
    """The flags of `export`. `chunk_size` is in estimated tokens."""

    chunk_size: int = 500
    to: Path | None = None
    only: Sequence[str] = ()
    with_notes: bool = False


class Format(NamedTuple):
    """A kind of export.

    `function` is imported on demand, so that a crawl loads no Markdown
    parser. It takes a `Project` and the options, and gives the next step.
    """

    function: str
    is_site: bool = False


FORMATS = {
    "mkdocs": Format("mkdocs:export_mkdocs", is_site=True),
    "docusaurus": Format("docusaurus:export_docusaurus", is_site=True),
    "rag": Format("rag:export_rag"),
}
