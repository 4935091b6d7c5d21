"""Compares a new answer with the page that it would replace."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from crawler.visit.answers.walls import body_lines, links_of, text_fingerprint
from crawler.visit.sign_in_addresses import is_form_address
from extractor.survey.notices.words import SCRIPT_ERROR, WALL_HINT, WALL_PHRASE
from storage.copies.fingerprints import NOTICE_LENGTH
from storage.db.suspects import Suspect
from storage.mirror import Mirror
from storage.vault.plain_text.lines import plain_line
from utils.records.compiled import CompiledPage
from utils.text import fingerprint, share_in, size_of, without_address, words
from utils.urls import split

# How much text proves an answer real, in letters. Size alone does so only
# beyond the four sentences of a long notice. If the text also resembles the
# old page, a sentence is enough, or a paragraph under another title.
_LONG_NOTICE = 350
SENTENCE = 80
_PARAGRAPH = 200
_MORE_TEXT_FOR_EACH_HINT = 150
# A wall comes to the point within so many characters.
OPENING = 300
# Fewer words than this do not tell a page from the others.
_FEWEST_OWN_WORDS = 4
_PAGES_READ_FOR_WORDS = 50
_CHAPTER_NUMBER = re.compile(r"^[\d.\s]+")


class ManualText:
    """What a manual held before the first of its pages changed in this run.

    `shared_lines` stand on several pages. `bodies` are its pages' texts.
    `common_words` are on too many pages to show what a page is about.
    """

    def __init__(self, mirror: Mirror, root: str) -> None:
        keys = mirror.manuals.keys_in(root)
        self.pages, self.front_title = len(keys), mirror.manuals.title_of(root)
        self.bodies: set[int] = set()
        line_counts, word_counts = Counter[int](), Counter[str]()
        sample = set(keys[:: len(keys) // _PAGES_READ_FOR_WORDS + 1])
        for key in keys:
            lines = body_lines(mirror.catalog.compiled(key))
            if (body := _body(lines)) not in self.bodies:
                self.bodies.add(body)
                line_counts.update(map(hash, set(lines)))
                if key in sample:
                    word_counts.update(words("\n".join(lines)))
        common = max(1, len(sample) / 5)
        self.shared_lines = {line for line, n in line_counts.items() if n > 1}
        self.common_words = {w for w, n in word_counts.items() if n > common}


@dataclass
class Replacement:
    """A new answer, compared with the page that it would replace."""

    url: str
    old: CompiledPage
    new: CompiledPage
    manual: ManualText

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
        old, new = (
            _CHAPTER_NUMBER.sub("", p.title) for p in (self.old, self.new)
        )
        self.is_retitled = old != new

    @property
    def is_cut_short(self) -> bool:
        """A teaser lacks the end of a page, and a script fails anywhere."""
        own = [line for line in self.before if line in self.own_lines]
        # The very last line may be a date that every answer has.
        lacks_end = not set(own[-2:]) <= set(self.after)
        return (
            self.share_kept < 0.9
            and len(self.new.markdown) < len(self.old.markdown)
            and bool(self.added)
            and (lacks_end or bool(SCRIPT_ERROR.search(self.added[:OPENING])))
        )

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
            and not (self.hints and size_of(self.added) < _PARAGRAPH)
            and self.is_retitled
        )

    @property
    def reads_as_wall(self) -> bool:
        is_as_long = len(self.new.markdown) >= 0.9 * len(self.old.markdown)
        if self.has_lost_most and is_as_long and self._is_on_old_subject:
            # A manual may explain an error in the words of that error.
            return False
        longest = NOTICE_LENGTH if self.has_lost_most else OPENING
        return (self.is_retitled or len(self.added) <= longest) and bool(
            self._newly_says(WALL_PHRASE, self.added[:OPENING])
        )

    def _newly_says(self, pattern: re.Pattern[str], text: str) -> set[str]:
        said = pattern.finditer(f"{self.new.title}\n{text}")
        before = "\n".join([self.old.title, *self.before]).casefold()
        return {e[0].casefold() for e in said if e[0].casefold() not in before}

    @property
    def has_enough_text(self) -> bool:
        size = size_of(without_address(self.url, self.added))
        had = sum(map(size_of, self.own_lines))
        kept = sum(size_of(e) for e in self.after if e in self.own_lines)
        if not self.hints:
            size += kept
        if self.added and not (
            kept > min(SENTENCE, had / 4)
            or 0.8 * had <= size <= 1.25 * had
            or self._is_on_old_subject
        ):
            needed = _LONG_NOTICE
        elif self.is_retitled:
            needed = _PARAGRAPH
        else:
            needed = min(SENTENCE, had // 2) if self.added else 1
        return size >= needed + _MORE_TEXT_FOR_EACH_HINT * len(self.hints)

    @property
    def _is_on_old_subject(self) -> bool:
        """A rewrite uses the page's terms. A notice may only name the page."""
        terms = words(self.added) - words(self.old.title)
        terms -= self.manual.common_words
        old_words = words("\n".join(self.own_lines))
        return len(terms & old_words) >= max(_FEWEST_OWN_WORDS, len(terms) / 3)

    @property
    def is_stub(self) -> bool:
        """Whether a short, harmless text stands under the old title."""
        return self.has_lost_most and not (
            self.is_retitled or self.hints or self.has_enough_text
        )

    @cached_property
    def suspect(self) -> Suspect:
        page = fingerprint(self.old.title, *self.before or [self.url])
        return Suspect(
            self.added_fingerprint(bool(self.hints) or self.is_retitled),
            page if self.has_lost_most else None,
        )

    def added_fingerprint(self, any_number: bool) -> int:
        # A wall may name the page that it withholds, by title or by file.
        file = PurePosixPath(unquote(split(self.url).path)).stem
        names = [self.old.title, "" if file.isdecimal() else file]
        either = "|".join(re.escape(each or "\0") for each in names)
        text = re.sub(rf"(?ai)(?<!\w)({either})(?!\w)", " ", self.added)
        titles = without_address(
            self.url, f"{self.old.title} {self.new.title}"
        )
        return text_fingerprint(self.url, titles, text, self.links, any_number)


def _body(lines: list[str]) -> int:
    return hash(tuple(lines))
