"""One export: what it is made from, and where it is written."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from storage.exports.folder import ExportFolder
from storage.exports.formats import FORMATS, SITE_FORMATS
from storage.exports.notes.team_notes import TeamNotes
from storage.mirror import Mirror
from storage.navigation import PageInfo, SiteTree
from storage.vault.parser import read_text
from utils.errors import ConfigError, Docs2VaultError

_KANA = re.compile("[ぁ-ヿ]")
# In estimated tokens.
_CHUNK_SIZE, _MIN_CHUNK_SIZE = 500, 20


class Project:
    """One run of `export`. The keyword arguments are the command's flags.

    It takes the pages that are not wanted out of the catalog, so the caller
    must hold a transaction that is rolled back.

    `write` takes paths under `root`. `docs` is the folder of the pages there,
    with its slash. A page of the user's own has no URL.
    """

    def __init__(
        self,
        mirror: Mirror,
        name: str,
        *,
        to: Path | None,
        only: Sequence[str],
        with_notes: bool,
        chunk_size: int | None,
    ) -> None:
        """Refuses what cannot work, before anything is written."""
        self.mirror, self.name = mirror, name
        self.chunk_size = chunk_size or _CHUNK_SIZE
        if name not in FORMATS:
            raise ConfigError(
                f"There is no export named {name!r}. "
                f"Choose from {', '.join(FORMATS)}."
            )
        if self.chunk_size < _MIN_CHUNK_SIZE:
            raise ConfigError(
                f"--chunk-size must be at least {_MIN_CHUNK_SIZE}."
            )
        if not mirror.db.has_pages():
            raise Docs2VaultError("The mirror has no pages to export yet.")
        self.folder = ExportFolder(to, name, mirror)
        self.root, self.write = self.folder.root, self.folder.write
        self.is_site = name in SITE_FORMATS
        self.docs = "docs/" if self.is_site else ""
        self.notes = TeamNotes(mirror) if with_notes else None
        if only:
            chosen = {m.root for m in mirror.manuals.matching(only)}
            for key, manual in mirror.manuals.by_page().items():
                if manual.root not in chosen:
                    mirror.catalog.remove_page(key)

    @cached_property
    def language(self) -> str:
        """Japanese sites often declare nothing, or their theme's English."""
        titles = [page.title for page in self.mirror.pages()]
        japanese = sum(bool(_KANA.search(title)) for title in titles)
        if japanese * 5 > len(titles):
            return "ja"
        return self.mirror.language.replace("_", "-").lower() or "en"

    @cached_property
    def tree(self) -> SiteTree:
        roots = self.mirror.tree().roots
        # A caption over a single entry is of no use.
        while len(roots) == len(roots[0].children) == 1 and not roots[0].page:
            roots = roots[0].children
        return SiteTree(roots, self.language)

    def text(self, page: PageInfo) -> str:
        """The page as it stands in the export's folder."""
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
