"""Where an export writes, and the pages that it finds there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from storage.mirror import Mirror
from storage.navigation import PageInfo, SiteTree
from storage.vault.parser import read_text

Content = str | Iterable[bytes]

# The user's own pages and attachments stand where a host's would.
NOTES_FOLDER = "team-notes"


class Note(NamedTuple):
    """Words of the user's, and the line of a page that they follow."""

    line: int
    markdown: str


@dataclass(frozen=True)
class Project:
    """An export's folder, once its pages are written.

    `write` takes paths under `root`. `docs` is the folder of the pages there,
    with its slash. A page of the user's own has no URL. `annotated` holds, by
    key, the site's text of each page that has notes, and those notes.
    """

    mirror: Mirror
    root: Path
    docs: str
    tree: SiteTree
    language: str
    write: Callable[[str, Content], None]
    annotated: dict[str, tuple[str, list[Note]]] = field(default_factory=dict)

    def text(self, page: PageInfo) -> str:
        file = self.root / self.docs / page.path
        # The export ends by naming the files that it could not write.
        is_lacking = str(file) in self.mirror.writer.unwritten
        return "" if is_lacking and not file.is_file() else read_text(file)

    def texts(self) -> Iterator[str]:
        return map(self.text, self.tree.pages())

    @property
    def has_menu_page(self) -> bool:
        """False if `index.md` is the front page of the only manual."""
        return all(page.path != "index.md" for page in self.tree.pages())
