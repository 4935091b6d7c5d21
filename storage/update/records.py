"""The changes that an update notes and reports."""

from typing import NamedTuple

# So few pages gone at once are no sign of an outage, even on a small site.
_ALWAYS_BELIEVED = 2
# A page that redirects for good has moved, and otherwise it is diverted.
LEFT = ("gone", "moved", "diverted")
# The changes in a report that were made to the vault.
APPLIED = ("added", "changed", "moved", "removed")


class Change(NamedTuple):
    """One entry of an update's report.

    `change` is added, changed, moved, removed, held (seems removed),
    unchecked (the site gave no usable answer), or skipped (a whole manual).
    """

    change: str
    kind: str
    url: str
    path: str
    new_url: str = ""
    new_path: str = ""
    diff: str = ""
    title: str = ""


class NotedChange(NamedTuple):
    """A row of the table `changes`: what an unfinished update has seen."""

    key: str
    kind: str
    change: str
    url: str
    old_text: str


def is_large_share(pages: int, total: int, share: float) -> bool:
    return pages > share * total and (
        pages > _ALWAYS_BELIEVED or pages >= total
    )
