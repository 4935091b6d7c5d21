"""Holds back an answer that loses a page's own text, until there is evidence
that the site means it. docs/updating.md lists the evidence."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache, partial

from crawler.visit.answers.replacement import (
    OPENING,
    SENTENCE,
    ManualText,
    Replacement,
)
from crawler.visit.answers.walls import SAME_TEXT, Postponed, Wall
from extractor.survey.notices.words import RETIREMENT, WALL_HINT
from storage.mirror import Mirror
from utils.records.compiled import CompiledPage
from utils.text import size_of

# Two runs around midnight may well meet the same outage.
_LEAST_WAIT = timedelta(hours=6)
# A wall says one thing, so this many different short texts are a release.
_STUBS_OF_A_RELEASE = 3
_STUBS_WITH_SENTENCES = 2


class LostTextCheck:
    """Decides whether an answer may replace a page whose text it lacks."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._suspects = mirror, mirror.suspects
        self._manual_text = cache(partial(ManualText, mirror))
        # The stubs' texts in this run, by manual and by whether they are long.
        self._stubs: dict[tuple[str, bool], set[int]] = defaultdict(set)
        # The first answer of each page, by its text without any numbers.
        self._first_answers: dict[int, dict[str, int]] = defaultdict(dict)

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
        # A copy of another page belongs to the manual of that page.
        root_of, catalog = self._mirror.manuals.root_of, self._mirror.catalog
        root = root_of(key) or root_of(catalog.redirect_of(key) or "")
        manual = self._manual_text(root)
        answer = Replacement(url, old, new, manual)
        if not (answer.has_lost_most or answer.is_cut_short):
            return
        is_front = answer.is_retitled and new.title == manual.front_title
        is_front &= not is_redirect
        if answer.reads_as_wall and not answer.is_known_page:
            reason = "an error, a bot check or a teaser came in its place"
            raise Wall(reason, answer.suspect)
        text, is_long = answer.suspect.text, size_of(answer.added) >= SENTENCE
        stubs = self._stubs[root, is_long]
        alike = self._first_answers[answer.added_fingerprint(any_number=True)]
        if not (is_redirect or self._suspects.is_postponed(key)):
            if answer.has_lost_most:
                alike[key] = text
            if answer.is_stub:
                stubs.add(text)
            raise Postponed("much of its text is gone", answer.suspect)
        # Pages that are joined into one all redirect to the same text.
        pages = 1 if is_redirect else self._suspects.pages_replaced_by(text)
        if alike.get(key, text) != text:
            # A number that changes with each request tells no pages apart.
            pages = len(alike)
        enough = _STUBS_WITH_SENTENCES if is_long else _STUBS_OF_A_RELEASE
        if pages == 1 and text in stubs and len(stubs) >= enough:
            return
        reason = _objection(answer, pages, is_front)
        if reason and not self._is_confirmed(key, answer, pages):
            raise Wall(reason, answer.suspect)

    def _is_confirmed(self, key: str, answer: Replacement, pages: int) -> bool:
        """Whether the site gave the same answer on an earlier day. That is no
        evidence for an answer that looks like a lasting outage."""
        if answer.is_retitled:
            has_hint = WALL_HINT.search(answer.new.title)
            if pages > 1 or (has_hint and len(answer.hints) > 1):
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


def _objection(answer: Replacement, pages: int, is_front: bool) -> str:
    """Why an answer is held back, given how many pages have its new text."""
    if is_front:
        return "the manual's front page came in its place"
    if _is_most_of(answer.manual, pages):
        return SAME_TEXT if answer.added else "most pages were cut short"
    if RETIREMENT.search(answer.added[:OPENING]) and not (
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


def _is_most_of(manual: ManualText, pages: int) -> bool:
    return pages > max(2, manual.pages / 2)
