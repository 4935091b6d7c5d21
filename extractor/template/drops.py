"""Turns the blocks that were judged to be the theme's into selectors."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import visible_text
from extractor.main_content.blocks import CONTAINERS, LOOSE_TEXT
from extractor.main_content.pagers import PAGER
from extractor.main_content.text_stats import INLINE, PARAGRAPH_SIZE
from extractor.template.counting import COMMON, LayoutSample
from extractor.template.link_blocks import Judgement
from extractor.template.sample_page import SamplePage, file_name
from extractor.template.selectors import SelectorMaker, is_loose
from extractor.template.theme_blocks import ThemeBlockJudge
from extractor.template.zones import Zone
from utils.records.template import Drop

_FAR = re.compile(r"of-type\(([3-9]|\d\d+)\)$")
_EXAMPLE_LENGTH = 80
# A hand-written manual has endless variants, which are left to the finder.
_MOST_SELECTORS = 400


class DropLearner:
    """Keeps a selector only if it takes no content from any sampled page.

    `drops` are the selectors that were kept. `covered` has, for each page, the
    indexes of the items that they remove.
    """

    def __init__(self, sample: LayoutSample) -> None:
        self._sample = sample
        self._maker = SelectorMaker(sample.name_counts)
        self._judges = {p: ThemeBlockJudge(p, sample) for p in sample.pages}
        self.judged = {p: judge.judged for p, judge in self._judges.items()}
        self._tried: set[tuple[str, float]] = set()
        self._discard_false_pagers()
        self._theme_items = {
            page: {at for block in judged for at in page.spans[block]}
            for page, judged in self.judged.items()
        }
        self.covered: dict[SamplePage, set[int]] = {
            page: set() for page in sample.pages
        }
        self.drops: list[Drop] = []

    def learn(self) -> None:
        for page in dict.fromkeys((*self._sample.inner_pages, *self.judged)):
            for block, judgement in self.judged[page].items():
                self._cover(page, block, judgement)

    def _cover(
        self, page: SamplePage, block: HtmlElement, judgement: Judgement
    ) -> None:
        """Finds a selector for a block, or else for each of its parts."""
        is_covered = self.covered[page].issuperset(page.span_of(block))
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

    def is_theme(self, page: SamplePage, item_index: int) -> bool:
        return item_index in self._theme_items[page]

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
        sampled = {page.key for page in self._sample.pages}
        known = [(a, b) for a, b in pairs if b in sampled and a != b]
        with_pager = {a for a, _ in pairs}
        answers = [(b, a) in pairs for a, b in known if b in with_pager]
        arrivals = Counter(b for _, b in pairs)
        is_spread = len(arrivals) >= len(with_pager) - 1
        two_way = sum(len(block.findall(".//a")) > 1 for _, block in guessed)
        if (
            3 * two_way < len(guessed)
            or not is_spread
            or 2 * sum(answers) < len(answers)
        ):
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
            is_last = selector.rfind(" > ") == selector.find(
                f" > {LOOSE_TEXT}"
            )
            if not is_loose(selector) or is_last:
                yield selector, "-of-type" not in selector and selector[
                    -1
                ] in ")]"

    def _holds(
        self, selector: str, is_specific: bool, judgement: Judgement
    ) -> bool:
        agreeing, others = [], 0
        for page in self._sample.pages:
            for match in page.select(selector):
                span = page.spans.get(match, range(0))
                if not span:
                    continue
                if self._theme_items[page].issuperset(span) or (
                    is_specific and _is_same_bar(page, match)
                ):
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
        span, items = page.spans[match], page.items_in(match)
        if page.heading in page.spans and page.spans[page.heading][0] in span:
            return False
        own = sum(item.size for item in items if item.is_own)
        total = sum(item.size for item in page.items if item.is_own)
        is_apart = (
            span.stop <= page.column.start or span[0] >= page.column.stop
        )
        zones = self._judges[page].zones
        is_at_edge = (
            zones.of(match) is not Zone.WITHIN or not zones.has_own_text
        )
        return (is_apart and own <= total / 2) or (not own and is_at_edge)

    def _accept(
        self, selector: str, block: HtmlElement, judgement: Judgement
    ) -> None:
        pictures = " ".join(map(file_name, block.iter("img")))
        example = (visible_text(block) or pictures)[:_EXAMPLE_LENGTH]
        self.drops.append(Drop(selector, judgement.reason, example))
        for page, covered in self.covered.items():
            for match in page.select(selector):
                covered.update(page.spans.get(match, ()))


def _is_same_bar(page: SamplePage, block: HtmlElement) -> bool:
    """Whether it has the usual links, with at most a few words of its own."""
    before = block.getprevious()
    if before is not None and before.tag in HEADINGS[1:]:
        return False
    items = page.items_in(block)
    usual = sum(item.kind == "link" and item.share >= COMMON for item in items)
    own = sum(item.size for item in items if item.is_own)
    return usual > 1 and 3 * usual > len(items) and own < PARAGRAPH_SIZE / 2
