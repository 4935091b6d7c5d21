"""Checks every removed block for text that is the page's own.

Each removed line is navigation, a footer's, the theme's by the manual's
template, or said in the content anyway. Any other line goes back into the
content. Where it may not go back, it is reported as a doubt.
"""

import re
from functools import cached_property

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, HEADINGS
from extractor.dom.selecting import holds_phrase, visible_text
from extractor.main_content import vocabulary
from extractor.main_content.cleaner import HTMLCleaner, Removal
from extractor.main_content.consent import CONSENT
from extractor.main_content.deletions import doubt_about
from extractor.main_content.own_text import OwnBlock, RemovedBlockSplitter
from extractor.main_content.pagers import PAGER, TRAIL
from extractor.main_content.removed_lines import (
    RemovedLine,
    RemovedLines,
    is_data_cell,
)
from extractor.main_content.template_lookup import (
    TemplateLookup,
    has_plain_number,
    page_names,
    pattern_of,
)
from extractor.main_content.text_stats import FOOTER_SIZE
from extractor.main_content.title_tag import DocumentTitle
from utils.records.compiled import Doubt
from utils.text import letters

# The finder has read these blocks, and they are what it says they are.
_CHECKED = tuple(
    f"structure: {reason}"
    for reason in (PAGER, TRAIL, CONSENT, "page tools", "heading of a menu")
)
_LOOSE_STOP = re.compile(r" (?=[.,;](?: |$))")
_SHOWN = ".//text()[not(parent::script or parent::style)]"


class RemovalAudit:
    """Reviews the removals from one page, and changes `root` to match.

    After `run`, `doubts` has the text that stayed out with no proof that it
    is chrome, and `copyright` has the footer's copyright line.
    """

    def __init__(
        self,
        root: HtmlElement,
        title: DocumentTitle,
        page_title: str,
        cleaner: HTMLCleaner,
        template: TemplateLookup,
    ) -> None:
        self._root, self._title = root, title
        self._cleaner, self._template = cleaner, template
        self._names = page_names(page_title, *title.parts)
        self._last_leading = next(root.iter(*HEADINGS), None)
        self.doubts: list[Doubt] = []
        self.copyright = ""

    def run(self) -> None:
        for removal in self._cleaner.removals:
            is_wanted = holds_phrase(removal.element, self._cleaner.keep_text)
            if is_wanted or removal.rule not in _CHECKED:
                self._review(removal, is_wanted)

    def _review(self, removal: Removal, has_phrase: bool) -> None:
        lines = RemovedLines(removal.element)
        footers = [line for line in lines.all if line.kind == "footer"]
        self.copyright = self.copyright or _copyright_in(footers)
        kinds = ("prose", "label")[: 1 + (removal.author != "profile")]
        unsaid = [
            line
            for line in _without_fine_print(lines.all, footers)
            if (line.kind in kinds or self._is_notice(removal, line))
            and not self._is_in_content(line)
        ]
        if not (unsaid or has_phrase):
            return
        of_theme = {line.block for line in unsaid if self._is_theme(line)}
        splitter = RemovedBlockSplitter(lines, removal.is_leading, of_theme)
        wanted = self._with_phrase(lines) if has_phrase else []
        own = [
            line
            for line in unsaid
            if line.block not in of_theme
            and removal.rule not in _CHECKED
            and (line.kind != "label" or not splitter.stands_among_links(line))
        ]
        returning = []
        for block in splitter.blocks_around(wanted + own):
            if any(e in wanted for e in block.lines) or self._may_return(
                removal, block
            ):
                returning.append(block)
            else:
                text = visible_text(block.element)
                self.doubts.append(doubt_about(removal.rule, text))
        for block in returning:
            self._put_back(splitter.detach(block.element), block, removal)

    def _is_notice(self, removal: Removal, line: RemovedLine) -> bool:
        """Whether a copyright line goes on with terms, as a licence does.

        Unless other pages repeat them, those terms are the page's own text.
        """
        return (
            line.kind == "footer"
            and line.size >= FOOTER_SIZE / 3
            and removal.author == "finder"
            and not line.flags.is_marked
            and self._template.knows_theme
        )

    def _with_phrase(self, lines: RemovedLines) -> list[RemovedLine]:
        """The smallest blocks that hold a phrase of `keep_text`."""
        phrases = self._cleaner.keep_text
        holders = [
            each
            for each in lines.root.iter()
            if (each is lines.root or each.tag in BLOCKS)
            and holds_phrase(each, phrases)
        ]
        outer = {around for e in holders for around in e.iterancestors()}
        return [lines.line_of(each) for each in holders if each not in outer]

    @cached_property
    def _content(self) -> str:
        return "".join(tree.raw_text(self._root).split())

    def _is_in_content(self, line: RemovedLine) -> bool:
        if is_data_cell(line.block):
            return False
        if "".join(line.text.split()) in self._content:
            return True
        rest = words = letters(line.text)
        for part in self._title.parts:
            rest = rest.replace(letters(part), "", 1)
        return not rest or words in letters(self._title.text)

    def _is_theme(self, line: RemovedLine) -> bool:
        def repeats(text: str) -> bool:
            if self._template.has("text", text):
                return True
            is_data = is_data_cell(line.block) or (
                has_plain_number(text) and not line.flags.is_marked
            )
            pattern = pattern_of(text, self._names)
            return not is_data and self._template.has("pattern", pattern)

        return all(map(repeats, line.pieces))

    def _may_return(self, removal: Removal, block: OwnBlock) -> bool:
        """With too few pages to compare, only unmarked sentences return."""
        if removal.author != "finder":
            return False
        hrefs = removal.element.xpath(".//a/@href")
        # A page's own contents list is marked as a menu is.
        is_contents = hrefs and all(href.startswith("#") for href in hrefs)
        is_plain_prose = any(e.kind == "prose" for e in block.lines) and (
            is_contents or not any(e.flags.is_marked for e in block.lines)
        )
        return is_plain_prose or self._template.knows_theme

    def _put_back(
        self, element: HtmlElement, block: OwnBlock, removal: Removal
    ) -> None:
        if all(line.kind == "label" for line in block.lines):
            # Beside a few words, a picture is a logo.
            for image in list(element.iterdescendants("img")):
                image.drop_tree()
        place = removal.place
        if place is not None and self._root in place.iterancestors():
            tree.retag(element.iter("h1"), "p")
            place.addprevious(element)
        elif block.is_leading and self._last_leading is not None:
            # A block above the title must not change the page's outline.
            for heading in list(element.iter(*HEADINGS)):
                heading.tag = "p"
                tree.wrap_contents(heading, "strong")
            tree.put_after(self._last_leading, element)
            self._last_leading = element
        else:
            tree.retag(element.iter("h1"), "h2")
            self._root.append(element)


def _copyright_in(footers: list[RemovedLine]) -> str:
    for line in footers:
        if vocabulary.COPYRIGHT.search(line.text):
            # An owner's name may be a link, and two spans may have no gap.
            block = line.block
            has_link = not tree.holds_blocks(block) and tree.holds(block, "a")
            pieces = block.xpath(_SHOWN) if has_link else [line.text]
            return _LOOSE_STOP.sub("", " ".join(" ".join(pieces).split()))
    return ""


def _without_fine_print(
    lines: list[RemovedLine], footers: list[RemovedLine]
) -> list[RemovedLine]:
    """A small footer with a copyright line is chrome from end to end."""
    size = sum(line.size for line in lines if line.flags.is_footer)
    if size < FOOTER_SIZE / 2 and any(e.flags.is_footer for e in footers):
        return [line for line in lines if not line.flags.is_footer]
    return lines
