"""How much text, and of what kind, each element of a page holds."""

from dataclasses import dataclass

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import follows, visible_text
from extractor.main_content.vocabulary import SENTENCE, is_footer_text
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

_IS_PLAIN = XPath("not(.//*[not(self::span or self::code)])")
_HREFS = XPath("descendant::a/@href", smart_strings=False)


def block_of(element: HtmlElement) -> HtmlElement:
    """The element, or the nearest one around it, that is not inline."""
    return next(e for e in tree.outward(element) if e.tag not in INLINE)


@dataclass(slots=True, eq=False)
class PageBlock:
    """An element, with the amount of each kind of text in it.

    Sizes are by `size_of`. `prose` is the unlinked text of sentences, code and
    table cells. Labels, headings and copyright lines are not prose.
    """

    element: HtmlElement
    page: "MeasuredPage"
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
    # What an inline element adds to the line of the block around it.
    run: str = ""
    linked_in_run: int = 0

    def add(self, other: "PageBlock") -> None:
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
    def tag(self) -> str:
        return str(self.element.tag)

    @property
    def text(self) -> str:
        return visible_text(self.element)

    @property
    def hrefs(self) -> list[str]:
        return list(_HREFS(self.element))

    def find(self, path: str) -> list["PageBlock"]:
        """The blocks that an XPath expression finds from this one."""
        return [self.page[each] for each in self.element.xpath(path)]

    @property
    def children(self) -> list["PageBlock"]:
        return [self.page[child] for child in self.element]

    @property
    def neighbours(self) -> list["PageBlock"]:
        return self.find("preceding-sibling::*[1] | following-sibling::*[1]")

    def has(self, *tags: str) -> bool:
        """Whether it is, or holds, an element with one of these tags."""
        return next(self.element.iter(*tags), None) is not None

    def follows(self, *tags: str) -> bool:
        return follows(self.element, *tags)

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
        """Whether it says more than a banner or a menu would."""
        return bool(self.code_and_tables) or self.prose > 2 * PARAGRAPH_SIZE

    @property
    def is_links(self) -> bool:
        """Whether it holds links, with no more than labels between them."""
        return (
            self.links > 0
            and not self.code_and_tables
            and self.prose <= min(self.linked / 4, 2 * PARAGRAPH_SIZE)
            and self.linked >= (self.size - self.linked) * 0.7
        )


class MeasuredPage(dict[HtmlElement, PageBlock]):
    """The block of every element under a root, measured in one pass.

    For its rules, the content finder adds the `resolver` of the page's links,
    and the `letters` of the page's title as `name`.
    """

    resolver: LinkResolver
    name = ""

    def __init__(self, root: HtmlElement) -> None:
        # The spans of highlighted code are most of a page's elements.
        self._listings = {e for e in root.iter("pre") if _IS_PLAIN(e)}
        elements = [root]
        for element in elements:
            if element not in self._listings:
                elements.extend(element)
        for element in reversed(elements):
            self.measure(element)

    def __missing__(self, element: HtmlElement) -> PageBlock:
        """A new element, or one inside a listing, is measured on demand."""
        return self.measure(element)

    def measure(self, element: HtmlElement) -> PageBlock:
        """Measures an element again, from the blocks of its children."""
        tag = element.tag
        block = self[element] = PageBlock(element, self)
        if tag in UNREAD:
            return block
        if element in self._listings:
            block.size = block.prose = size_of(element.text_content())
            block.code_and_tables, block.blocks = int(block.size > 0), 1
            return block
        own = [element.text or ""]
        line, linked = own.copy(), 0
        for child in element:
            block.add(inner := self[child])
            own.append(child.tail or "")
            line += (inner.run, own[-1])
            linked += inner.linked_in_run
        block.size += size_of("".join(own))
        if tag == "a" and element.get("href") is not None:
            block.links += 1
            block.linked = block.linked_in_run = block.size
            block.prose = block.sentences = block.copyright_lines = 0
            block.run = " "
        elif tag in INLINE:
            block.images += tag == "img"
            block.run, block.linked_in_run = "".join(line), linked
        else:
            block.blocks += 1
            block.images += tag in ("iframe", "video", "object", "embed")
            if block.images and not (block.size or block.links):
                block.figures = 1
            _weigh_line(block, "".join(line), linked)
        return block


def _weigh_line(block: PageBlock, text: str, linked: int) -> None:
    """Counts the unlinked text that stands directly in a block."""
    tag, size = block.element.tag, size_of(text)
    if tag == "pre":
        block.code_and_tables += size > linked
        block.prose += size
    elif not size:
        return
    elif tag in HEADINGS:
        # The least of them serve as small type.
        block.copyright_lines += tag in HEADINGS[3:] and "©" in text
    # A reference gives a file's copyright in a `dd`, as it gives its author.
    elif is_footer_text(text, size) and not (
        tag == "dd" and block.follows("dt")
    ):
        block.copyright_lines += 1
    elif (size >= 8 and SENTENCE.search(text)) or (
        size >= PARAGRAPH_SIZE and size > linked
    ):
        block.prose += size
        block.sentences += 1
    elif tag == "th" and tree.has_tag(block.element.getnext(), "th"):
        block.code_and_tables += 1
    elif not linked and tag in ("p", "td", "dd"):
        block.prose += size
