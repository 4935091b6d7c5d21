"""Turns the blocks that were judged to be the theme's into selectors."""

import re
from collections.abc import Iterator
from itertools import chain

from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import follows, visible_text
from extractor.main_content.blocks import CONTAINERS, LOOSE_TEXT
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE
from extractor.main_content.vocabulary import PAGER
from extractor.template.counting import COMMON, LayoutSample
from extractor.template.link_blocks import Judgement
from extractor.template.sample_page import Item, SamplePage, file_name
from extractor.template.selectors import SelectorMaker
from extractor.template.theme_blocks import find_theme_blocks
from extractor.template.zones import PageZones, are_apart
from utils.records.template import Drop

_FAR = re.compile(r"of-type\(([3-9]|\d\d+)\)$")
_EXAMPLE_LENGTH = 80
# A hand-written manual has endless variants, which are left to the finder.
_MOST_SELECTORS = 400


class DropLearner:
    """Keeps a selector only if it takes no content from any sampled page.

    Creating it fills `drops` with the selectors that were kept, and `judged`
    with the theme's blocks on each page. It marks the items of both.
    """

    def __init__(self, sample: LayoutSample) -> None:
        self._sample, pages = sample, sample.pages
        self._maker = SelectorMaker(sample.name_counts)
        self._zones = {page: PageZones(page, sample) for page in pages}
        self.judged = {p: find_theme_blocks(self._zones[p]) for p in pages}
        self._tried: set[tuple[str, float]] = set()
        self._discard_false_pagers()
        for page, blocks in self.judged.items():
            for item in chain(*map(page.items_in, blocks)):
                item.is_theme = True
        self.drops: list[Drop] = []
        for page in dict.fromkeys((*sample.inner_pages, *pages)):
            for block, judgement in self.judged[page].items():
                self._cover(page, block, judgement)

    def _cover(
        self, page: SamplePage, block: HtmlElement, judgement: Judgement
    ) -> None:
        """Finds a selector for a block, or else for each of its parts."""
        is_covered = all(item.is_dropped for item in page.items_in(block))
        if is_covered or len(self._tried) > _MOST_SELECTORS:
            return
        for selector, is_specific in self._selectors(page, block):
            if (selector, judgement.share) not in self._tried:
                self._tried.add((selector, judgement.share))
                if self._holds(selector, is_specific, judgement):
                    self._accept(selector, block, judgement)
                    return
        if block.tag in CONTAINERS and all(e.tag in BLOCKS for e in block):
            for child in block:
                self._cover(page, child, judgement)

    def _discard_false_pagers(self) -> None:
        """A pager's links differ on each page, and lead to every page about
        equally often. Links to a few popular pages are references."""
        guessed = [
            (page, block)
            for page, judged in self.judged.items()
            for block, judgement in judged.items()
            if judgement.reason == PAGER and judgement.share
        ]
        pairs = {
            (page.key, page.target_of(link))
            for page, block in guessed
            for link in block.iter("a")
        }
        with_pager = {source for source, _ in pairs}
        answers = [(b, a) in pairs for a, b in pairs if b in with_pager - {a}]
        is_spread = len({target for _, target in pairs}) >= len(with_pager) - 1
        two_way = sum(len(block.findall(".//a")) > 1 for _, block in guessed)
        is_mutual = 2 * sum(answers) >= len(answers)
        if not (is_spread and is_mutual and 3 * two_way >= len(guessed)):
            for page, block in guessed:
                del self.judged[page][block]

    def _selectors(
        self, page: SamplePage, block: HtmlElement
    ) -> Iterator[tuple[str, bool]]:
        """Each with whether it tells the block by a name or by its content."""
        maker = self._maker
        names = maker.by_name(block)
        usual = [item for item in page.items_in(block) if item.count > 2]
        yield from ((each, "." in each or "#" in each) for each in names)
        by_position = () if block.tag in INLINE else maker.by_position(block)
        others = (
            *maker.by_path(block)[: 2 * bool(names or block.tag == "div")],
            *maker.by_content(block, usual),
            # Far from both ends, a position depends on the content.
            *(s for s in by_position if not _FAR.search(s)),
        )
        for selector in others:
            # Loose text can be selected, but nothing inside it.
            if " > " not in selector.partition(LOOSE_TEXT)[2]:
                has_test = selector.endswith((")", "]"))
                yield selector, has_test and "-of-type" not in selector

    def _holds(
        self, selector: str, is_specific: bool, judgement: Judgement
    ) -> bool:
        agreeing, others = [], 0
        for page in self._sample.pages:
            for match in filter(page.span_of, page.select(selector)):
                is_theme = all(item.is_theme for item in page.items_in(match))
                if is_theme or (is_specific and _is_same_bar(page, match)):
                    agreeing.append(page)
                elif is_specific and self._is_variant(page, match):
                    others += 1
                else:
                    return False
        return (
            len(set(agreeing)) > 1
            and 2 * others <= len(agreeing)
            and self._sample.share_of(agreeing) >= judgement.share
        )

    def _is_variant(self, page: SamplePage, match: HtmlElement) -> bool:
        """Whether a block may be the theme's, though this page cannot tell.

        Text that is the page's own is put back when the page is converted.
        """
        span, zones = page.spans[match], self._zones[page]
        if zones.title and zones.title.start in span:
            return False
        own = _own_size(page.items_in(match))
        if are_apart(span, page.column) and own <= _own_size(page.items) / 2:
            return True
        is_in_text = zones.has_own_text and zones.of(span) == "within"
        return not (own or is_in_text)

    def _accept(
        self, selector: str, block: HtmlElement, judgement: Judgement
    ) -> None:
        pictures = " ".join(map(file_name, block.iter("img")))
        example = (visible_text(block) or pictures)[:_EXAMPLE_LENGTH]
        self.drops.append(Drop(selector, judgement.reason, example))
        for page in self._sample.pages:
            for item in chain(*map(page.items_in, page.select(selector))):
                item.is_dropped = True


def _is_same_bar(page: SamplePage, block: HtmlElement) -> bool:
    """Whether it has the usual links, with at most a few words of its own."""
    items = page.items_in(block)
    usual = sum(item.kind == "link" and item.share >= COMMON for item in items)
    return (
        usual > max(1, len(items) / 3)
        and _own_size(items) < PARAGRAPH_SIZE / 2
        and not follows(block, *HEADINGS[1:])
    )


def _own_size(items: list[Item]) -> int:
    return sum(item.size for item in items if item.is_own)
