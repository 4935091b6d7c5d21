"""What the extractor keeps of a page, and what it removes and why.

This is the only module of `review` that knows how content is extracted.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.selecting import visible_text
from extractor.dom.tree import raw_text, shows
from extractor.generators import Profile
from extractor.main_content.extractor import HTMLExtractor
from extractor.main_content.template_lookup import TemplateLookup
from extractor.main_content.vocabulary import OUTSIDE
from extractor.page_reader import ParsedPage
from utils.records.analysis import ExtractOptions, Source
from utils.records.template import ManualTemplate
from utils.text import without_spaces

# Other rewrites put something in the place of what they take out.
_REMOVING_REWRITES = ("rewrite clutter", "rewrite pinned-outlines")
_NOT_SHOWN = ("script", "style", "template")


class Mark(NamedTuple):
    """A part to draw on the original, as "content", "title" or "removed".

    `element` is a number in the order of the document. With a `text`, the
    mark is only for that text directly inside the element.
    """

    element: int
    role: str
    reason: str
    text: str = ""


class PageMarks:
    """Extracts a page once more, and follows each of its elements."""

    def __init__(
        self,
        source: Source,
        options: ExtractOptions,
        profiles: Sequence[Profile],
        template: ManualTemplate,
        rewritten: Iterable[tuple[str, str]],
    ) -> None:
        """`rewritten` pairs rules with the start of the text they took out."""
        self._rewritten = {
            without_spaces(text)[:40]: rule
            for rule, text in rewritten
            if rule in _REMOVING_REWRITES and text.strip()
        }
        page = ParsedPage(source, options, profiles)
        document = page.document
        self._uncut = deepcopy(document)
        twins = dict(zip(document.iter(), self._uncut.iter(), strict=True))
        self._numbers = {each: at for at, each in enumerate(twins.values())}
        lookup = TemplateLookup(
            template if options.learn_template else None, source.rendered
        )
        extractor = HTMLExtractor(document, page.resolver, lookup, options)
        found = extractor.extract(page.profile)

        self._rule = extractor.rule
        self._kept = {twins[e] for e in found.root.iter() if e in twins}
        title = extractor.heading
        self._title = None if title is None else twins.get(title)
        if self._title is not None:
            self._kept.update(self._title.iter())
        self._holders = {a for e in self._kept for a in e.iterancestors()}
        self._kept_pieces = set(found.root.itertext())
        self._kept_text = without_spaces(raw_text(found.root) + found.title)
        self._reasons: dict[HtmlElement | str | None, str] = {}
        plainer = {
            f"template: {drop.selector}": f"template: {drop.reason}"
            for drop in extractor.layout.drops
        }
        for removal in extractor.cleaner.removals:
            reason = plainer.get(removal.rule, removal.rule)
            inside = map(twins.get, removal.element.iter())
            texts = map(without_spaces, removal.element.itertext())
            for each in (*inside, *texts):
                self._reasons.setdefault(each, reason)

    def all(self) -> list[Mark]:
        bodies = self._uncut.iter("body")
        return [mark for body in bodies for mark in self._marks(body, False)]

    def _marks(self, element: HtmlElement, is_inside: bool) -> Iterator[Mark]:
        number, is_kept = self._numbers[element], element in self._kept
        if element.tag in _NOT_SHOWN:
            return
        if element is self._title:
            yield Mark(number, "title", "title")
        elif not is_kept and element not in self._holders:
            if shows(element):
                reason = self._reasons.get(element, OUTSIDE)
                yield Mark(number, "removed", reason)
        elif is_inside and (rule := self._removing_rewrite(element)):
            yield Mark(number, "removed", rule)
        else:
            if is_kept and not is_inside:
                yield Mark(number, "content", self._rule)
            for text in (element.text, *(child.tail for child in element)):
                if text and text not in self._kept_pieces:
                    yield from self._loose_text(number, without_spaces(text))
            for child in element:
                yield from self._marks(child, is_inside or is_kept)

    def _removing_rewrite(self, element: HtmlElement) -> str | None:
        text = visible_text(element) if self._rewritten else ""
        return self._rewritten.get(without_spaces(text)[:40])

    def _loose_text(self, number: int, text: str) -> Iterator[Mark]:
        if text not in self._kept_text:
            reason = self._reasons.get(text, OUTSIDE)
            yield Mark(number, "removed", reason, text)
