"""Finds the content by taking away what stands around it.

Chrome comes before the content or after it, never in the middle. So the walk
goes down from the body, by way of the title and of the column that holds the
text, and at each level judges only the blocks at the two edges. A block goes
when there is evidence against it, and otherwise stays.
"""

from lxml.html import HtmlElement

from extractor.cleaner import HTMLCleaner
from extractor.finding.blocks import TABLE_PARTS, blocks_of, is_container
from extractor.finding.evidence import Evidence
from extractor.finding.measures import (
    HEADINGS,
    PARAGRAPH_SIZE,
    Measure,
    Measures,
)
from extractor.finding.titles import DocumentTitle, find_title
from extractor.finding.wording import EDITION
from extractor.links import LinkResolver
from extractor.selecting import text_of

# Layout is never this deep, and the walk recurses.
_DEEPEST = 60
_RUNNING_TEXT = ("p", "pre", "dl", "blockquote", "table", *HEADINGS)


class Sifter:
    """Removes the chrome of one page, in place."""

    def __init__(
        self,
        body: HtmlElement,
        title: DocumentTitle,
        resolver: LinkResolver,
        cleaner: HTMLCleaner,
    ) -> None:
        self._body = body
        self._document_title = title
        self._resolver = resolver
        self._cleaner = cleaner

    def sift_page(self) -> None:
        self._sift_from(self._body, is_region=False)

    def sift_region(self, region: HtmlElement) -> list[HtmlElement]:
        """Trim an element that is known to hold the content.

        Returns it, after the page's title if that stands outside it.
        """
        self._sift_from(region, is_region=True)
        if self._title is None:
            for heading in reversed(region.xpath("preceding::h1")):
                is_link = heading.xpath(
                    "a[@href][not(starts-with(@href,'#'))]"
                )
                likeness = self._document_title.likeness(text_of(heading))
                if likeness >= 3 and not is_link:
                    return [heading, region]
        return [region]

    def _sift_from(self, root: HtmlElement, is_region: bool) -> None:
        self._is_region = is_region
        self._measures = Measures(root)
        self._evidence = Evidence(self._measures, self._resolver)
        self._title = find_title(root, self._document_title, self._measures)
        self._to_title: set[HtmlElement] = set()
        if self._title is root:
            return
        if self._title is not None:
            self._to_title = {self._title, *self._title.iterancestors()}
            self._make_heading(self._title)
        self._sift(root, may_be_layout=True, depth=0)

    def _make_heading(self, title: HtmlElement) -> None:
        if title.tag in HEADINGS:
            return
        if title.tag == "td":
            cell, title = title, title.makeelement("h1")
            title.text, cell.text = cell.text, None
            title.extend(list(cell))
            cell.append(title)
            self._title = title
            self._to_title.add(title)
        title.tag = "h1"
        for element in (title, *title.iterancestors()):
            if element is title or element in self._measures:
                self._measures.take(element)

    def _sift(
        self, node: HtmlElement, may_be_layout: bool, depth: int
    ) -> None:
        if depth > _DEEPEST:
            return
        blocks = [
            block
            for block in blocks_of(node, self._measures)
            if block.tag == "hr" or not self._measures[block].is_blank
        ]
        holder = next((b for b in blocks if b in self._to_title), None)
        if holder is not None:
            at = blocks.index(holder)
            self._sift_before_title(blocks[:at], holder is self._title)
            blocks = blocks[at + 1 :]
            if holder is not self._title:
                self._sift(holder, may_be_layout, depth + 1)
        kept = self._sift_after_title(blocks, holder, may_be_layout)
        self._descend(kept, holder, may_be_layout, depth)
        if node.tag in TABLE_PARTS:
            _untable(node)
        self._measures.take(node)

    def _sift_before_title(
        self, blocks: list[HtmlElement], beside_title: bool
    ) -> None:
        """Little content precedes a title, and none precedes a menu."""
        in_chrome = False
        for block in reversed(blocks):
            measure = self._measures[block]
            reason = self._evidence.against(block, apart=not beside_title)
            if not reason and _is_substantial(measure):
                continue
            if not reason and (
                in_chrome or self._is_banner(block, beside_title)
            ):
                reason = "stands before the title"
            if reason:
                in_chrome = True
                self._remove(block, reason)

    def _is_banner(self, block: HtmlElement, beside_title: bool) -> bool:
        measure = self._measures[block]
        if block.tag == "hr" or (measure.is_links and not self._is_region):
            return True
        text = text_of(block)
        if not measure.sentences and (
            EDITION.search(text) or self._document_title.likeness(text) >= 3
        ):
            return True
        if beside_title or self._is_region:
            return False
        return not measure.sentences or block.tag == "header"

    def _sift_after_title(
        self,
        blocks: list[HtmlElement],
        holder: HtmlElement | None,
        may_be_layout: bool,
    ) -> list[HtmlElement]:
        has_begun = self._has_begun(holder)
        apart = (
            may_be_layout
            and holder is not self._title
            or may_be_layout
            and holder is None
        ) and (has_begun or not any(map(self._is_running_text, blocks)))
        core = self._core(blocks, apart, has_begun)
        first = 0 if has_begun or not core else blocks.index(core[0])
        last = blocks.index(core[-1]) + 1 if core else 0
        kept = [
            block
            for block in blocks[:first]
            if not self._remove(block, self._against_leading(block, apart))
        ]
        kept += blocks[first:last]
        in_footer = False
        for block in blocks[last:]:
            reason = self._against_trailing(block, apart, core, holder)
            if in_footer and not self._measures[block].sentences:
                reason = reason or "stands after the footer"
            in_footer = in_footer or reason == "footer"
            if not self._remove(block, reason):
                kept.append(block)
        while kept and kept[-1].tag == "hr" and kept[-1] is not blocks[-1]:
            self._remove(kept.pop(), "rule above the footer")
        return kept

    def _has_begun(self, holder: HtmlElement | None) -> bool:
        """Whether the block with the title has content of its own."""
        if holder is None or self._title is None:
            return False
        measure = self._measures[holder]
        beside = measure.size - self._measures[self._title].size
        return bool(measure.prose or measure.exhibits) or (
            beside > PARAGRAPH_SIZE / 2
            and not self._evidence.stays_on_page(holder)
        )

    def _is_running_text(self, block: HtmlElement) -> bool:
        measure = self._measures[block]
        if block.tag in HEADINGS:
            return True
        return (
            (block.tag in _RUNNING_TEXT or measure.blocks == 1)
            and bool(measure.sentences or measure.exhibits)
            and not is_container(block, self._measures)
            and block.tag != "div"
        )

    def _core(
        self, blocks: list[HtmlElement], apart: bool, has_begun: bool
    ) -> list[HtmlElement]:
        """The blocks that are content beyond doubt."""
        measures, evidence = self._measures, self._evidence
        blocks = [block for block in blocks if block.tag != "hr"]
        total = sum(measures[block].prose for block in blocks)

        def is_innocent(block: HtmlElement) -> bool:
            return not (
                evidence.against(block, apart)
                or evidence.is_footer(block, apart)
            )

        def is_solid(block: HtmlElement) -> bool:
            measure = measures[block]
            if measure.prose > max(0.6 * total, 5 * PARAGRAPH_SIZE):
                if not has_begun or measure.exhibits:
                    return True
            has_text = measure.prose or measure.exhibits
            return (
                bool(has_text) and not measure.is_links and is_innocent(block)
            )

        first = next(filter(is_solid, blocks), None)
        if first is not None:
            return [first, next(filter(is_solid, reversed(blocks)))]
        if has_begun or not blocks:
            return []
        # Nothing but links follows the title, so some of them are the content.
        innocent = list(filter(is_innocent, blocks))
        if innocent:
            return [innocent[0], innocent[-1]]
        rows = [b for b in blocks if apart and is_container(b, measures)]
        rows = [b for b in rows if not evidence.is_footer(b, apart)]
        if rows and self._title not in self._to_title.intersection(blocks):
            return [
                max(rows, key=lambda b: (measures[b].prose, measures[b].size))
            ]
        return []

    def _against_leading(self, block: HtmlElement, apart: bool) -> str:
        if reason := self._evidence.against(block, apart):
            return reason
        if apart and self._is_loose_menu(block):
            return "links beside the content"
        return ""

    def _against_trailing(
        self,
        block: HtmlElement,
        apart: bool,
        core: list[HtmlElement],
        holder: HtmlElement | None,
    ) -> str:
        if self._evidence.is_footer(block, apart):
            return "footer"
        if reason := self._evidence.against(block, apart):
            return reason
        column = core[-1] if core else holder
        if (
            apart
            and column is not None
            and self._is_loose_menu(block)
            and is_container(block, self._measures)
            and not _are_alike(block, column)
            and not self._evidence.leads_downward(block)
        ):
            return "links beside the content"
        return ""

    def _is_loose_menu(self, block: HtmlElement) -> bool:
        """Links that only their place speaks against."""
        return (
            not self._is_region
            and self._measures[block].is_links
            and not self._evidence.opens_section(block)
            and not self._evidence.stays_on_page(block)
        )

    def _descend(
        self,
        kept: list[HtmlElement],
        holder: HtmlElement | None,
        may_be_layout: bool,
        depth: int,
    ) -> None:
        """Look for more chrome inside the first and the last block."""
        kept = [block for block in kept if block.tag != "hr"]
        has_begun = self._has_begun(holder)
        texts = [block for block in kept if self._measures[block].prose]
        only = texts or kept
        for block in dict.fromkeys(kept[:1] + only[:1] + kept[-1:]):
            if not is_container(block, self._measures):
                continue
            if self._title is not None and self._evidence.opens_section(block):
                continue
            is_column = may_be_layout and not has_begun and only == [block]
            if is_column or block.tag not in TABLE_PARTS:
                self._sift(block, is_column, depth + 1)

    def _remove(self, block: HtmlElement, reason: str) -> bool:
        if reason:
            self._cleaner.remove(block, f"structure: {reason}")
        return bool(reason)


def _is_substantial(measure: Measure) -> bool:
    return bool(measure.exhibits) or (
        measure.prose > 2 * PARAGRAPH_SIZE and measure.prose > measure.linked
    )


def _are_alike(one: HtmlElement, other: HtmlElement) -> bool:
    return one.tag == other.tag and one.get("class", "") == other.get("class")


def _untable(part: HtmlElement) -> None:
    """Make plain blocks of a part of a layout table, and of its own parts."""
    part.tag = "div"
    for child in part.iterchildren(*TABLE_PARTS[1:]):
        _untable(child)
