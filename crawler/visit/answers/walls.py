"""Knows a wall by its text, which is the same for pages that should differ."""

import re
from collections.abc import Iterable
from itertools import chain

from crawler.errors import Declined
from crawler.visit.results import LoadedPage
from crawler.visit.sign_in_addresses import is_form_address
from extractor.survey.notices.words import WALL_HINT
from storage.copies.fingerprints import NOTICE_LENGTH
from storage.copies.items import target_of
from storage.db.suspects import Suspect
from storage.mirror import Mirror
from storage.vault.plain_text.lines import plain_line
from utils.records.compiled import SLOT, CompiledPage
from utils.records.tasks import Cause
from utils.text import fingerprint, without_address, words
from utils.urls import page_key, split

SAME_TEXT = "the site gives this same text in place of other pages"

# A clock time, a long hexadecimal id, or the path of a script on the server.
_REQUEST_DETAIL = re.compile(
    r"\d\d?:\d\d:\d\d(\.\d+)?|\b(?=[\d-]*[a-f])(?=[a-f-]*\d)[\da-f-]{12,}\b"
    r"|[/\\][\w./\\-]{1,200}\.(php|jsp|aspx?|cgi|s?html?)\b",
    re.IGNORECASE | re.ASCII,
)
_NUMBER = re.compile(r"\w*\d\w*(?:[.:/-]\d+)*", re.ASCII)


class Wall(Declined):
    """The error for an answer that is not the requested page.

    A `suspect` is remembered, so that a later answer can confirm it.
    """

    def __init__(self, reason: str, suspect: Suspect | None = None) -> None:
        super().__init__(Cause.WALL, reason)
        self.suspect = suspect


class Postponed(Wall):
    """The error for an answer that cannot be judged before other pages'."""


def last_copy(mirror: Mirror, key: str) -> CompiledPage | None:
    """The page that an address last gave, even if it duplicates another."""
    if mirror.catalog.page_path(key):
        return mirror.catalog.compiled(key)
    aside = mirror.fingerprints.folded_page(key)
    return aside.compiled if aside else None


def body_lines(page: CompiledPage) -> list[str]:
    """The lines of Markdown, without slots, the title and empty lines."""
    lines = SLOT.sub("", page.markdown).split("\n")
    title = next((line for line in lines if line.startswith("# ")), "")
    return [line for line in lines if line and line != title]


def text_fingerprint(
    url: str, title: str, text: str, links: Iterable[str], any_number: bool
) -> int:
    """The same for one wall at any address, and at any time.

    Pages that differ only in their numbers are different pages. With
    `any_number`, a number counts only if `title` or the address has it.
    """
    text = _REQUEST_DETAIL.sub(" ", without_address(url, text))
    own = words(f"{title} {split(url).path}")
    numbers = [
        number
        for number in _NUMBER.findall(text)
        if not any_number or words(number) <= own
    ]
    letters = words(_NUMBER.sub(" ", text))
    return fingerprint(*sorted(letters), *numbers, *sorted(links))


def links_of(url: str, page: CompiledPage) -> set[str]:
    """Without their queries, in which a sign-in link names the page."""
    key = page_key(url)
    targets = (target_of(key, each) for each in page.references)
    return {each.partition("?")[0] for each in targets if each}


def suspect_new_page(loaded: LoadedPage) -> Suspect | None:
    """A page of which the mirror has no copy is a suspect if it is short, and
    leads nowhere or only to a sign-in page."""
    analysis, url = loaded.analysis, loaded.kept.fetched.url
    page = analysis.compiled
    if page is None or len(page.markdown) > NOTICE_LENGTH:
        return None
    host, key = split(url).host, page_key(url)
    title = without_address(url, page.title)
    shown = [each.url for each in page.references if each.kind == "link"]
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
    text = "\n".join([title, *map(plain_line, body_lines(page))])
    name = split(url).path.removesuffix("index.html").rstrip("/")
    return Suspect(
        text_fingerprint(
            url, title, text, links_of(url, page), bool(WALL_HINT.search(text))
        ),
        fingerprint(name.rpartition("/")[2].partition(".")[0].lower()),
    )
