"""Walls: bot checks, block pages, errors and teasers sent with status 200.

A wall is told by evidence and not by its words: many pages that should differ
show nearly one text.
"""

import re
from collections.abc import Set
from itertools import chain

from crawler.errors import Declined
from crawler.visit.results import LoadedPage
from crawler.visit.sign_in_addresses import is_form_address
from storage.copies.fingerprints import NOTICE_LENGTH
from storage.copies.items import target_of
from storage.db.packing import digest_of
from storage.db.walls import Sighting, WallStore
from storage.mirror import Mirror
from utils.records.compiled import SLOT, CompiledPage
from utils.records.tasks import Cause
from utils.text import without_request_details
from utils.urls import page_key, split

ONE_TEXT = "the site gives this one text in place of many pages"

# So many pages must have become one text. With no earlier copy to go by, it
# takes more, since a few addresses may well be one page.
_ENOUGH_REPLACED = 3
_ENOUGH_NEW = 5
_NEARLY = 0.8
_CUT_SHORT = 0.1
# Japanese and Chinese have no spaces, so each pair of letters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[^\\W_{_UNSPACED}]+")
_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")


class Wall(Declined):
    def __init__(self, evidence: str) -> None:
        super().__init__(Cause.WALL, evidence)


class PutBack(Declined):
    """It takes the other pages to tell whether this is a wall."""

    def __init__(self, sighting: Sighting) -> None:
        super().__init__(Cause.WALL, "much of its text is gone")
        self.sighting = sighting


def refuse_wall(
    mirror: Mirror, key: str, old: CompiledPage | None, loaded: LoadedPage
) -> None:
    """`key` is that of the task, and `old` the mirror's copy."""
    walls = mirror.walls
    new, url = loaded.analysis.compiled, loaded.kept.fetched.url
    if new is None:
        return
    if old is None:
        if is_wall(walls, loaded):
            raise Wall(ONE_TEXT)
        # An index has no words to lose, but the mirror's order rests on it.
        if (
            len(new.markdown) <= NOTICE_LENGTH
            and mirror.fingerprints.is_index(page_key(url))
            and not walls.was_put_back(key)
        ):
            raise PutBack(Sighting(key, key, _ENOUGH_REPLACED))
    elif sighting := _replacement(url, old, new):
        if walls.is_known(sighting) or _is_near_one(walls, sighting.words):
            raise Wall(ONE_TEXT)
        if not walls.was_put_back(key):
            raise PutBack(sighting)


def is_wall(walls: WallStore, loaded: LoadedPage) -> bool:
    """For a page of which the mirror has no copy."""
    page, url = loaded.analysis.compiled, loaded.kept.fetched.url
    if not (page and len(page.markdown) <= NOTICE_LENGTH and walls.has_any()):
        return False
    if (sighting := newcomer(loaded)) and walls.is_known(sighting):
        return True
    words = _words(without_request_details(url, "\n".join(_lines(page))))
    return _is_near_one(walls, _steady(words) | _targets(url, page))


def newcomer(loaded: LoadedPage) -> Sighting | None:
    """For a short page that leads nowhere, or only to a sign-in page."""
    analysis, url = loaded.analysis, loaded.kept.fetched.url
    page = analysis.compiled
    if page is None or len(page.markdown) > NOTICE_LENGTH:
        return None
    host, key = split(url).host, page_key(url)
    title, _, body = page.markdown.partition("\n")
    targets = [target_of(key, each) for each in page.references]
    shown = [e.url for e in page.references if e.kind == "link"]
    if any(map(is_form_address, shown)) and not is_form_address(url):
        # A teaser has the title and the menus of the page that it withholds.
        title = ""
    elif (
        # An app's shell is the same everywhere until it is drawn.
        (analysis.script_group and not loaded.kept.rendered)
        or analysis.canonical
        or any(
            split(link).host == host and page_key(link) != key
            for link in chain(*analysis.links.values())
        )
    ):
        return None
    text = without_request_details(url, f"{title}\n{body}")
    name = split(url).path.removesuffix("index.html").rstrip("/")
    return Sighting(
        _signature([text, *(each.partition("?")[0] for each in targets)]),
        name.rpartition("/")[2].partition(".")[0].lower(),
        _ENOUGH_NEW,
    )


def _replacement(
    url: str, old: CompiledPage, new: CompiledPage
) -> Sighting | None:
    """What a page has in place of its words, if it has lost many."""
    if old.markdown == new.markdown:
        return None
    before, after = _lines(old), _lines(new)
    had = _words("\n".join(before))
    lost = had - _words("\n".join(after))
    has_lost_most = 2 * len(lost) > len(had)
    if not has_lost_most and (
        len(lost) <= _CUT_SHORT * len(had)
        or len(new.markdown) >= len(old.markdown)
    ):
        return None
    kept = set(before)
    added = "\n".join(line for line in after if line not in kept)
    words = _words(without_request_details(url, added).replace(old.title, " "))
    if not words:
        return None
    # A number is the page's own if its title or its address has it.
    own = set(re.findall(r"\d+", f"{old.title} {split(url).path}"))
    steady = _steady(words)
    targets = _targets(url, new) - _targets(url, old)
    return Sighting(
        _signature(sorted(steady | (words & own) | targets)),
        # A teaser leaves most of a short page, and so does a release. All
        # such pages together count as one.
        _signature(sorted(lost | {old.title})) if has_lost_most else "",
        _ENOUGH_REPLACED,
        frozenset(steady | targets),
    )


def _lines(page: CompiledPage) -> list[str]:
    """Without the title."""
    lines = SLOT.sub("", page.markdown).split("\n")
    title = next((line for line in lines if line.startswith("# ")), None)
    return [line for line in lines if line != title]


def _words(text: str) -> set[str]:
    return {*_WORD.findall(text.casefold()), *_PAIR.findall(text)}


def _targets(url: str, page: CompiledPage) -> set[str]:
    key = page_key(url)
    found = (target_of(key, each) for each in page.references)
    return {"".join(each.partition("?")[0].split()) for each in found if each}


def _steady(words: set[str]) -> set[str]:
    return {word for word in words if not re.search(r"\d", word)}


def _is_near_one(walls: WallStore, words: Set[str]) -> bool:
    return any(
        len(others & words) >= _NEARLY * len(others | words)
        for others in walls.words_of_each()
    )


def _signature(parts: list[str]) -> str:
    return digest_of("\n".join(parts).encode())[:32]
