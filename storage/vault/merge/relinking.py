"""Merges a line in which one side changed only where its links lead.

A release changes many links and no words. The user points a link at a note of
their own. When a page is moved, Obsidian respells the links to it.
"""

import os
import re
from pathlib import Path
from urllib.parse import unquote

_PLACE = r"(<[^<>]+>|(?:[^()\s]|\([^()\s]*\))+)"
_LINK = re.compile(rf"\[((?:\\.|[^\[\]\\])*)\]\({_PLACE}\)")
_DESTINATION = re.compile(rf"(?<=\]\(){_PLACE}(?=\))")
_ON_THE_WEB = re.compile(r"<?[A-Za-z][\w+.-]*:")


def without_destinations(text: str) -> str:
    return _DESTINATION.sub("", text)


def destinations(line: str) -> list[str]:
    return _DESTINATION.findall(line)


def with_destinations(line: str, new: list[str]) -> str:
    """The line with other destinations, as many as it has."""
    remaining = iter(new)
    return _DESTINATION.sub(lambda _: next(remaining), line)


def with_users_links(
    base: str, mine: str, site: str, folder: Path
) -> str | None:
    """The site's words with the destinations that the user chose, if the user
    changed nothing else and the site's line still has those links."""
    if _LINK.sub("[]", mine) != _LINK.sub("[]", base):
        return None
    old_links, result = _LINK.findall(base), destinations(site)
    theirs = list(result)
    for at, (label, own) in enumerate(_LINK.findall(mine)):
        old_label, old = old_links[at]
        # Words that were the file's name change along with the name.
        if label != old_label and f"{label}.md" not in unquote(own):
            return None
        if own == old or any(_is_respelling(own, x, folder) for x in theirs):
            continue
        if old in theirs:
            result[theirs.index(old)] = own
        elif len(theirs) == len(old_links) and _is_local(theirs[at]):
            result[at] = own
        else:
            return None
    return with_destinations(site, result)


def with_sites_links(
    base: str, mine: str, site: str, folder: Path
) -> str | None:
    """The user's words with the site's destinations, if the site changed
    nothing else. A link that the user repointed stays as it is."""
    if without_destinations(base) != without_destinations(site):
        return None
    own = destinations(mine)
    if set(destinations(site)) <= set(own):
        return mine
    becomes: dict[str, str] = {}
    for old, new in zip(destinations(base), destinations(site), strict=True):
        spellings = [x for x in own if x == old] or [
            x for x in own if _is_respelling(x, new, folder)
        ]
        if old != new and not spellings and not _is_local(new):
            return None
        if any(becomes.setdefault(x, new) != new for x in spellings):
            return None
    return with_destinations(mine, [becomes.get(x, x) for x in own])


def _is_local(destination: str) -> bool:
    return not _ON_THE_WEB.match(destination)


def _is_respelling(own: str, ours: str, folder: Path) -> bool:
    """Obsidian may write no more of a path than its end."""
    if not (_is_local(own) and _is_local(ours)):
        return own == ours
    (name, _, fragment), (our_name, _, our_fragment) = (
        unquote(each.strip("<>")).partition("#") for each in (own, ours)
    )
    path, our_path = (os.path.abspath(folder / x) for x in (name, our_name))
    is_its_end = Path(our_path).as_posix().endswith(f"/{name}")
    return fragment == our_fragment and (
        path == our_path or (is_its_end and not os.path.exists(path))
    )
