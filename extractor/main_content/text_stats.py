"""How much text, and of what kind, each element of a page holds."""

import re
from dataclasses import dataclass

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.main_content.vocabulary import (
    FOOTER_TEXT,
    MENTIONS_COPYRIGHT,
    SENTENCE,
)
from utils.text import size_of

_INLINE_NAMES = (
    "a abbr acronym b bdi bdo big br button cite code del dfn em font i img "
    "input ins kbd label mark math nobr picture q ruby s samp select small "
    "span strike strong sub sup svg time tt u var wbr"
)
INLINE = frozenset(_INLINE_NAMES.split())
UNREAD = frozenset(
    {"script", "style", "noscript", "template", "svg", "select", "button"}
)
# A run of text this long is a paragraph even without a full stop.
PARAGRAPH_SIZE = 60
FOOTER_SIZE = 300

_IS_PLAIN = XPath("not(.//*[not(self::span or self::code)])")
# A line of a listing, perhaps after its number.
_COMMENT = re.compile(r"[\s\d]*(//|/\*|# )")


def block_of(element: HtmlElement) -> HtmlElement:
    """The element, or the nearest one around it, that is not inline."""
    outward = (e for e in element.iterancestors() if e.tag not in INLINE)
    return next(outward, element) if element.tag in INLINE else element


@dataclass(slots=True)
class Measure:
    """The amounts of each kind of text in one element.

    Sizes are by `size_of`.

    `prose` is the unlinked text of sentences, code and table cells. Labels,
    headings and copyright lines are not prose.
    """

    size: int = 0
    linked: int = 0
    links: int = 0
    prose: int = 0
    sentences: int = 0
    # Code blocks and header cells, which chrome does not have.
    code_and_tables: int = 0
    images: int = 0
    # Images that stand alone in a block, unlike icons and linked logos.
    figures: int = 0
    copyright_lines: int = 0
    blocks: int = 0

    def add(self, other: "Measure") -> None:
        self.size += other.size
        self.linked += other.linked
        self.links += other.links
        self.prose += other.prose
        self.sentences += other.sentences
        self.code_and_tables += other.code_and_tables
        self.images += other.images
        self.figures += other.figures
        self.copyright_lines += other.copyright_lines
        self.blocks += other.blocks

    @property
    def is_blank(self) -> bool:
        return not (
            self.size or self.images or self.code_and_tables or self.links
        )

    @property
    def is_label(self) -> bool:
        return self.size < PARAGRAPH_SIZE / 2 and not (
            self.prose or self.links or self.images or self.code_and_tables
        )

    @property
    def is_substantial(self) -> bool:
        """More than a banner or a menu would say."""
        return bool(self.code_and_tables) or self.prose > 2 * PARAGRAPH_SIZE

    @property
    def is_text(self) -> bool:
        """Sentences, code or tables, with few links and no copyright line."""
        return (
            bool(self.sentences or self.code_and_tables)
            and not self.copyright_lines
            and self.prose > 2 * self.linked
        )

    @property
    def is_links(self) -> bool:
        """Links, with no more than labels between them."""
        return (
            self.links > 0
            and not self.code_and_tables
            and self.prose <= min(self.linked / 4, 2 * PARAGRAPH_SIZE)
            and self.linked >= (self.size - self.linked) * 0.7
        )


class Measures(dict[HtmlElement, Measure]):
    """The measure of every element under a root, from one pass."""

    def __init__(self, root: HtmlElement) -> None:
        super().__init__()
        # The text of inline elements, which counts for the block around them.
        self._runs: dict[HtmlElement, tuple[str, int]] = {}
        # The spans of highlighted code are most of a page's elements.
        self._listings = {e for e in root.iter("pre") if _IS_PLAIN(e)}
        elements = [root]
        for element in elements:
            if element not in self._listings:
                elements.extend(element)
        for element in reversed(elements):
            self.take(element)

    def __missing__(self, element: HtmlElement) -> Measure:
        """What lies inside a listing is measured once it is asked for."""
        self.update(Measures(element))
        return self[element]

    def retake(self, element: HtmlElement) -> None:
        """Measure an element that has changed, and those around it."""
        self._runs.pop(element, None)
        self.take(element)
        for ancestor in element.iterancestors():
            if ancestor in self:
                self.take(ancestor)

    def take(self, element: HtmlElement) -> None:
        """Measure an element whose children are measured."""
        tag = element.tag
        measure = self[element] = Measure()
        if tag in UNREAD:
            return
        if element in self._listings:
            size = size_of(element.text_content())
            self[element] = Measure(
                size=size, prose=size, code_and_tables=int(size > 0), blocks=1
            )
            return
        own = [element.text or ""]
        inner: list[str] = []
        linked_in_run = 0
        for child in element:
            measure.add(self[child])
            own.append(child.tail or "")
            if run := self._runs.get(child):
                inner += (run[0],)
                linked_in_run += run[1]
            inner.append(own[-1])
        measure.size += size_of("".join(own))
        text = own[0] + "".join(inner)
        if tag == "a" and element.get("href") is not None:
            measure.links += 1
            measure.linked = measure.size
            measure.prose = measure.sentences = measure.copyright_lines = 0
            self._runs[element] = (" ", measure.size)
        elif tag in INLINE:
            measure.images += tag == "img"
            self._runs[element] = (text, linked_in_run)
        else:
            measure.blocks += 1
            measure.images += tag in ("iframe", "video", "object", "embed")
            if measure.images and not (measure.size or measure.links):
                measure.figures = 1
            _weigh_run(element, text, linked_in_run, measure)


def _weigh_run(
    block: HtmlElement, text: str, linked: int, measure: Measure
) -> None:
    """Count the unlinked text that stands directly in a block."""
    size = size_of(text)
    if block.tag == "pre":
        measure.code_and_tables += size > linked
        measure.prose += size
    elif not size:
        return
    elif block.tag in HEADINGS:
        # The least of them serve as small type.
        measure.copyright_lines += block.tag in HEADINGS[3:] and "©" in text
    elif is_footer_text(text, size) and not _is_field(block):
        measure.copyright_lines += 1
    elif (size >= 8 and SENTENCE.search(text)) or (
        size >= PARAGRAPH_SIZE and size > linked
    ):
        measure.prose += size
        measure.sentences += 1
    elif block.tag == "th" and _is_beside_header_cell(block):
        measure.code_and_tables += 1
    elif not linked and block.tag in ("p", "td", "dd"):
        measure.prose += size


def is_footer_text(text: str, size: int) -> bool:
    if _COMMENT.match(text):
        return False
    if size >= FOOTER_SIZE:
        return size < 2 * FOOTER_SIZE and text.lstrip().startswith("©")
    text = " ".join(text.split())
    return bool(
        FOOTER_TEXT.search(text) and not MENTIONS_COPYRIGHT.search(text)
    )


def _is_field(block: HtmlElement) -> bool:
    """A reference gives a file's copyright as it gives its author."""
    before = block.getprevious()
    return block.tag == "dd" and before is not None and before.tag == "dt"


def _is_beside_header_cell(cell: HtmlElement) -> bool:
    after = cell.getnext()
    return after is not None and after.tag == "th"
