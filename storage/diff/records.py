"""The changes between two releases. `diff --json` prints these records."""

from typing import Literal

from msgspec import Struct


class LineChange(Struct, frozen=True):
    """A line in plain words. `old` is empty if it was added, and `new` if it
    was removed."""

    old: str
    new: str


class SectionChange(Struct, frozen=True):
    """The changes under one heading. `heading_path` leads from the page's
    title to that heading, and `anchor` is its id in the page's file."""

    change: Literal["added", "changed", "removed"]
    heading_path: tuple[str, ...]
    anchor: str
    lines: tuple[LineChange, ...]


class PageChange(Struct, frozen=True):
    """The changes of one page. `path` is under `output/`.

    `old_url` is set if the page moved. `files` names the images and downloads
    that were replaced. A page that only moved has the change `moved`.
    """

    change: Literal["added", "changed", "moved", "removed"]
    title: str
    url: str
    path: str
    old_url: str = ""
    sections: tuple[SectionChange, ...] = ()
    files: tuple[str, ...] = ()


class FolderMove(Struct, frozen=True):
    """Pages whose addresses all changed from one prefix to another."""

    old: str
    new: str
    pages: int


class ManualChange(Struct, frozen=True):
    """The changes of one manual. Its pages are in reading order."""

    name: str
    url: str
    old_edition: str
    edition: str
    moved_folders: tuple[FolderMove, ...]
    pages: tuple[PageChange, ...]


class SiteChanges(Struct, frozen=True):
    """The changes of one update, or between two mirrors.

    `time` is when the update ended, and is empty for two mirrors.
    """

    time: str
    manuals: tuple[ManualChange, ...]
