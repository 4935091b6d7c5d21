"""Holds back an answer that loses a page's own text, until there is evidence
that the site means it. docs/updating.md lists the evidence."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from crawler.visit.answers.walls import (
    SAME_TEXT,
    Postponed,
    Wall,
    body_lines,
    links_of,
    text_fingerprint,
)
from crawler.visit.sign_in_addresses import is_form_address
from extractor.survey.notices.words import (
    RETIREMENT,
    WALL_HINT,
    WALL_PHRASE,
)
from storage.copies.fingerprints import NOTICE_LENGTH
from storage.db.suspects import Suspect
from storage.mirror import Mirror
from storage.vault.plain_text.lines import plain_line
from utils.records.compiled import CompiledPage
from utils.text import (
    fingerprint,
    share_in,
    size_of,
    without_address,
    words,
)
from utils.urls import split

# How much text of its own proves an answer real, in letters: a full sentence
# under the old title, and a paragraph under another title.
_ENOUGH_TEXT = 80
_ENOUGH_TEXT_IF_RETITLED = 200
_MORE_TEXT_FOR_EACH_HINT = 150
# A wall comes to the point within so many characters.
_OPENING = 300
# Fewer words than this do not tell a page from the others.
_FEWEST_OWN_WORDS = 4
# Two runs around midnight may well meet the same outage.
_LEAST_WAIT = timedelta(hours=6)
# A wall says one thing, so this many different short texts are a release.
_STUBS_OF_A_RELEASE = 3
_CHAPTER_NUMBER = re.compile(r"^[\d.\s]+")


class _ManualText(NamedTuple):
    """What a manual held before the first of its pages changed in this run.

    `shared_lines` stand on several pages. `bodies` are its pages' texts.
    """

    pages: int
    shared_lines: frozenset[int]
    bodies: frozenset[int]
    front_title: str


@dataclass
class _Replacement:
    """A new answer, compared with the page that it would replace."""

    url: str
    old: CompiledPage
    new: CompiledPage
    manual: _ManualText

    def __post_init__(self) -> None:
        self.before, self.after = body_lines(self.old), body_lines(self.new)
        shared = self.manual.shared_lines
        self.own_lines = {e for e in self.before if hash(e) not in shared}
        if len(words("\n".join(self.own_lines))) < _FEWEST_OWN_WORDS:
            self.own_lines = set(self.before)
        # A page that was only an index has no text, and so keeps none.
        self.share_kept = bool(self.before) * share_in(
            words("\n".join(self.own_lines)),
            words("\n".join([self.new.title, *self.after])),
        )
        self.has_lost_most = self.share_kept < 0.5

    @property
    def is_cut_short(self) -> bool:
        """A teaser leaves most of a short page, and so does a release."""
        return (
            self.share_kept < 0.9
            and len(self.new.markdown) < len(self.old.markdown)
            and bool(self.added)
        )

    @property
    def is_retitled(self) -> bool:
        old, new = self.old.title, self.new.title
        return _CHAPTER_NUMBER.sub("", old) != _CHAPTER_NUMBER.sub("", new)

    @cached_property
    def added(self) -> str:
        known = set(self.before)
        return "\n".join(plain_line(e) for e in self.after if e not in known)

    @cached_property
    def hints(self) -> set[str]:
        """The new words that walls have, and any new link to sign in."""
        said = self._newly_says(WALL_HINT, self.added[:NOTICE_LENGTH])
        return said | {e for e in self.links if is_form_address(f"http://{e}")}

    @cached_property
    def links(self) -> set[str]:
        return links_of(self.url, self.new) - links_of(self.url, self.old)

    @property
    def is_known_page(self) -> bool:
        """The chapters were renumbered, or this one was joined to another.
        The mirror may also hold a short error page, which proves nothing."""
        return (
            _body(self.after) in self.manual.bodies
            and not (
                self.hints and size_of(self.added) < _ENOUGH_TEXT_IF_RETITLED
            )
            and self.is_retitled
        )

    @property
    def reads_as_wall(self) -> bool:
        longest = NOTICE_LENGTH if self.has_lost_most else _OPENING
        return (self.is_retitled or len(self.added) <= longest) and bool(
            self._newly_says(WALL_PHRASE, self.added[:_OPENING])
        )

    def _newly_says(self, pattern: re.Pattern[str], text: str) -> set[str]:
        said = pattern.finditer(f"{self.new.title}\n{text}")
        before = "\n".join([self.old.title, *self.before]).casefold()
        return {e[0].casefold() for e in said if e[0].casefold() not in before}

    @property
    def has_enough_text(self) -> bool:
        size = size_of(without_address(self.url, self.added))
        if not self.hints:
            size += sum(size_of(e) for e in self.after if e in self.own_lines)
        if self.is_retitled:
            needed = _ENOUGH_TEXT_IF_RETITLED
        else:
            had = sum(map(size_of, self.own_lines))
            needed = min(_ENOUGH_TEXT, had // 2) if self.added else 1
        return size >= needed + _MORE_TEXT_FOR_EACH_HINT * len(self.hints)

    @property
    def is_stub(self) -> bool:
        """Whether a few harmless words stand under the old title."""
        return self.has_lost_most and not (
            self.is_retitled or self.hints or self.has_enough_text
        )

    @cached_property
    def suspect(self) -> Suspect:
        # A wall may name the page that it withholds, by title or by file.
        file = PurePosixPath(unquote(split(self.url).path)).stem
        names = [self.old.title, "" if file.isdecimal() else file]
        either = "|".join(re.escape(each or "\0") for each in names)
        text = re.sub(rf"(?ai)(?<!\w)({either})(?!\w)", " ", self.added)
        titles = without_address(
            self.url, f"{self.old.title} {self.new.title}"
        )
        any_number = bool(self.hints) or self.is_retitled
        page = fingerprint(self.old.title, *self.before or [self.url])
        return Suspect(
            text_fingerprint(self.url, titles, text, self.links, any_number),
            page if self.has_lost_most else None,
        )


class LostTextCheck:
    """Decides whether an answer may replace a page whose text it lacks."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._suspects = mirror, mirror.suspects
        self._manual_text = cache(self._read_manual)
        # The texts of the stubs that this run has met in each manual.
        self._stubs: dict[str, set[int]] = defaultdict(set)

    def check(
        self,
        key: str,
        url: str,
        old: CompiledPage,
        new: CompiledPage,
        *,
        is_redirect: bool = False,
    ) -> None:
        """Raise `Wall` unless `new`, which came from `url`, may stand."""
        if old.markdown == new.markdown:
            return
        root = self._mirror.manuals.root_of(key)
        manual = self._manual_text(root)
        answer = _Replacement(url, old, new, manual)
        if not (answer.has_lost_most or answer.is_cut_short):
            return
        is_front = answer.is_retitled and new.title == manual.front_title
        is_front &= not is_redirect
        if answer.reads_as_wall and not answer.is_known_page:
            reason = "an error, a bot check or a teaser came in its place"
            raise Wall(reason, answer.suspect)
        text, stubs = answer.suspect.text, self._stubs[root]
        if not (is_redirect or self._suspects.is_postponed(key)):
            if answer.is_stub:
                stubs.add(text)
            raise Postponed("much of its text is gone", answer.suspect)
        # Pages that are joined into one all redirect to the same text.
        pages = 1 if is_redirect else self._suspects.pages_replaced_by(text)
        # A text with a counter in it would not be the same at the second ask.
        if pages == 1 and text in stubs and len(stubs) >= _STUBS_OF_A_RELEASE:
            return
        reason = _objection(answer, pages, is_front)
        if reason and not self._is_confirmed(key, answer, pages):
            raise Wall(reason, answer.suspect)

    def _is_confirmed(
        self, key: str, answer: _Replacement, pages: int
    ) -> bool:
        """Whether the site gave the same answer on an earlier day. That is no
        evidence for an answer that looks like a lasting outage."""
        if answer.is_retitled:
            is_error = len(answer.hints) > 1 and WALL_HINT.search(
                answer.new.title
            )
            if pages > 1 or is_error:
                return False
        elif answer.added and _is_most_of(answer.manual, pages):
            return False
        first = self._suspects.first_seen(key, answer.suspect.text)
        now = datetime.now(UTC)
        return (
            first is not None
            and now - first >= _LEAST_WAIT
            and first.astimezone().date() < now.astimezone().date()
        )

    def _read_manual(self, root: str) -> _ManualText:
        mirror = self._mirror
        counts: Counter[int] = Counter()
        bodies = set()
        keys = mirror.manuals.keys_in(root)
        for key in keys:
            lines = body_lines(mirror.catalog.compiled(key))
            if (body := _body(lines)) not in bodies:
                bodies.add(body)
                counts.update(map(hash, set(lines)))
        return _ManualText(
            len(keys),
            frozenset(line for line, count in counts.items() if count > 1),
            frozenset(bodies),
            mirror.manuals.title_of(root),
        )


def _objection(answer: _Replacement, pages: int, is_front: bool) -> str:
    """Why an answer is held back, given how many pages have its new text."""
    if is_front:
        return "the manual's front page came in its place"
    if _is_most_of(answer.manual, pages):
        return SAME_TEXT if answer.added else "most pages were cut short"
    if RETIREMENT.search(answer.added[:_OPENING]) and not (
        answer.is_retitled or answer.hints
    ):
        return ""
    if pages > 1 and answer.added:
        return SAME_TEXT
    if answer.has_lost_most and not (
        answer.has_enough_text or answer.is_known_page
    ):
        return (
            "most of its text is gone, and little came in its place. If the "
            "site gives the same on a later day, `update` takes it"
        )
    return ""


def _is_most_of(manual: _ManualText, pages: int) -> bool:
    return pages > max(2, manual.pages / 2)


def _body(lines: list[str]) -> int:
    return hash(tuple(lines))
