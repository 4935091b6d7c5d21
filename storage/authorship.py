"""Tells the user's lines in a file of the vault from the site's."""

from functools import cached_property

from storage.mirror import Mirror
from storage.naming.moved_files import moved_files
from storage.vault.merge import user_lines
from storage.vault.on_disk import as_text
from storage.vault.update_notes import is_update_note
from utils.files import read_bytes


class Authorship:
    """Says who wrote what, on a clone too. Paths are under `output/`."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror

    def user_lines(self, path: str, text: str) -> set[int]:
        """The numbers, from 1, of the lines that the user added or changed.

        `text` is the whole file. Empty lines are nobody's. In a file that the
        user made, every other line is the user's.
        """
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        base = self._site_text(path)
        if not base and is_update_note(path):
            return set()
        return user_lines(base, text)

    def is_annotated(self, path: str) -> bool:
        """Whether a file has a line of the user's."""
        try:
            data = read_bytes(self._mirror.output / path)
        except OSError:
            return False
        text = as_text(data)
        return text is None or bool(self.user_lines(path, text))

    def annotated_pages(self) -> list[str]:
        """With the pages that the mirror has lost, and the user has kept."""
        mirror = self._mirror
        paths = {page.path for page in mirror.pages()} | self._old_paths.keys()
        withdrawn = mirror.writer.conflicts.withdrawn()
        paths.update(path for path in withdrawn if path.endswith(".md"))
        return sorted(filter(self.is_annotated, paths))

    def _site_text(self, path: str) -> str:
        ledger = self._mirror.writer.ledger
        text = ledger.text(f"output/{path}")
        if not text and (old_path := self._old_paths.get(path)):
            return ledger.text(f"output/{old_path}")
        return text

    @cached_property
    def _old_paths(self) -> dict[str, str]:
        """The pages that the user has moved since the last run."""
        return {each.path: each.old_path for each in moved_files(self._mirror)}
