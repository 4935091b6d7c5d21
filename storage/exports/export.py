"""One export: a complete project in a folder outside the vault."""

import re
from pkgutil import resolve_name

from storage.exports.folder import ExportFolder
from storage.exports.formats import FORMATS, MIN_CHUNK_SIZE, ExportOptions
from storage.exports.notes.team_notes import TeamNotes
from storage.exports.pages import PageExporter
from storage.mirror import Mirror
from utils.errors import ConfigError, Docs2VaultError

_KANA = re.compile("[ぁ-ヿ]")


class Export:
    """One run of `export`.

    It takes the pages that are not wanted out of the catalog, so the caller
    must hold a transaction that is rolled back.
    """

    def __init__(
        self, mirror: Mirror, name: str, options: ExportOptions
    ) -> None:
        """Refuses what cannot work, before anything is written."""
        if name not in FORMATS:
            raise ConfigError(
                f"There is no export named {name!r}. "
                f"Choose from {', '.join(FORMATS)}."
            )
        if options.chunk_size < MIN_CHUNK_SIZE:
            raise ConfigError(
                f"--chunk-size must be at least {MIN_CHUNK_SIZE}."
            )
        if not mirror.db.has_pages():
            raise Docs2VaultError("The mirror has no pages to export yet.")
        self._mirror, self._options = mirror, options
        self._format = FORMATS[name]
        root = options.to or mirror.root / "exports" / name
        self._folder = ExportFolder(root, name, mirror)
        self._notes = TeamNotes(mirror) if options.with_notes else None
        if options.only:
            chosen = {m.root for m in mirror.manuals.matching(options.only)}
            for key, manual in mirror.manuals.by_page().items():
                if manual.root not in chosen:
                    mirror.catalog.remove_page(key)

    def run(self) -> list[str]:
        """The lines to show. The catalog must hold portable pages by now."""
        self._folder.begin()
        if not self._options.to:
            # A team that keeps the mirror in git wants no second copy there.
            ignore = self._folder.root.parent / ".gitignore"
            if not ignore.exists():
                ignore.write_text("*\n", "utf-8")
        pages = PageExporter(
            self._mirror,
            self._folder,
            _language_of(self._mirror),
            self._notes,
            is_site=self._format.is_site,
        )
        write = resolve_name(f"storage.exports.{self._format.function}")
        next_step = write(pages.run(), self._options)
        return [*pages.warnings, *self._folder.finish(), next_step]


def _language_of(mirror: Mirror) -> str:
    """Japanese sites often declare nothing, or a theme's default English."""
    titles = [page.title for page in mirror.pages()]
    japanese = sum(bool(_KANA.search(title)) for title in titles)
    if japanese * 5 > len(titles):
        return "ja"
    return mirror.language.replace("_", "-").lower() or "en"
