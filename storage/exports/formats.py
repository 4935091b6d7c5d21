"""The table of exports. The command line's help is made from it too."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MIN_CHUNK_SIZE = 20
# The file that marks an export's folder. It holds the format's name, then a
# path and a digest on each line. A line is added before its file is written,
# so that an export may be killed at any moment.
EXPORT_RECORD = ".docs2vault-export"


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
