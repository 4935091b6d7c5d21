"""Line blocks, captions, folded sections, quotes and inline roles."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import CALLOUT, HEADINGS
from extractor.dom.content import Content
from extractor.dom.lines import has_own_text

_TITLES = re.compile(
    r"rubric|(topic|sidebar)-title|code-block-caption|codeBlockTitle\S*"
    r"|title|filename|caption"
)
# In a quote these are only there to be indented.
_INDENTED = {"ul", "ol", "dl", "table", "pre", "figure", CALLOUT}
_UNRULED = re.compile(r"border(-style)?: *(none|0)")
_QUOTATIONS = ("epigraph", "pull-quote", "highlights")
_BOLD_ROLES = "span.guilabel, span.menuselection, span.strong"


def rewrite_structure(content: Content) -> None:
    for block in content.with_class("line-block"):
        _rewrite_line_block(block)
    _rewrite_captions(content)
    for quote in content.with_tag("blockquote"):
        if _only_indents(quote):
            quote.tag = "div"
    # These are the titled boxes of docutils and Asciidoctor.
    for aside in content.with_class("topic", "sidebar", "sidebarblock"):
        is_titled = tree.has_class(aside, "sidebarblock") or tree.has_class(
            tree.first_child(aside), "topic-title", "sidebar-title"
        )
        is_box = is_titled and not tree.has_class(aside, "contents")
        if is_box and aside.tag in ("div", "aside"):
            aside.tag = "blockquote"
    _rewrite_inlines(content)


def _rewrite_line_block(block: HtmlElement) -> None:
    depth = sum(tree.has_class(e, "line-block") for e in block.iterancestors())
    for line in list(block):
        if tree.has_class(line, "line"):
            line.tag = "span"
            if depth and tree.shows(line):
                line.text = "\N{EM SPACE}" * depth + (line.text or "").lstrip()
            tree.put_after(line, tree.new("br"))
    if depth:
        block.tag = "span"


def _rewrite_captions(content: Content) -> None:
    for title in content.with_class_like(_TITLES):
        if title.tag in ("p", "div") or (
            title.tag == "span"
            and tree.has_class(title, "filename")
            and tree.has_tag(title.getnext(), "pre")
        ):
            box = title.getparent()
            is_legend = tree.has_class(box, "figure", "imageblock")
            _emphasise(title, "em" if is_legend else "strong")
    for title in content.with_tag("summary", "legend"):
        _emphasise(title, "strong")
    for caption in content.with_tag("figcaption"):
        first = tree.first_child(caption)
        _emphasise(first if tree.has_tag(first, "p") else caption, "em")


def _emphasise(title: HtmlElement, tag: str) -> None:
    if not tree.holds(title, "pre", "table", "ul", "ol", "div", *HEADINGS):
        tree.wrap_contents(title, tag)


def _rewrite_inlines(content: Content) -> None:
    tree.retag(content.find(_BOLD_ROLES), "strong")
    tree.retag(content.find("span.versionmodified, span.classifier"), "em")
    for classifier in content.with_class("classifier"):
        # Newer docutils leaves the colon ahead of it to the style sheet.
        before = classifier.getprevious()
        if not tree.has_class(before, "classifier-delimiter"):
            classifier.addprevious(tree.new("span", " : "))
    for element in content.with_tag("q", "rt"):
        opening, closing = "“”" if element.tag == "q" else "（）"
        if not tree.text_of(element).startswith(opening):
            element.text = opening + (element.text or "")
            element.append(tree.new("span", closing))
    tree.retag(content.find("kbd:has(kbd)"), "span")


def _only_indents(quote: HtmlElement) -> bool:
    """Whether a `<blockquote>` is only there to indent what it holds.

    docutils makes a quote, around a bare div, of whatever is indented.
    """
    if quote.get("cite") or tree.has_class(quote, *_QUOTATIONS):
        return False
    # The "indent" button of an editor makes one without its line.
    if _UNRULED.search(quote.get("style", "")):
        return True
    body = tree.only_child(quote)
    if tree.has_tag(body, "blockquote"):
        return True
    is_docutils = tree.has_tag(body, "div") and not body.keys()
    kinds = set(_kinds_within(quote))
    if is_docutils or CALLOUT in kinds:
        return "cite" not in kinds and not kinds.isdisjoint(_INDENTED)
    return kinds <= _INDENTED


def _kinds_within(quote: HtmlElement) -> Iterator[str]:
    """The tags of what it shows, through any wrappers."""
    boxes = [quote]
    for box in boxes:
        if has_own_text(box):
            yield "p"
        for child in box:
            if child.tag in ("div", "blockquote"):
                boxes.append(child)
            elif not tree.shows(child):
                continue
            elif child.tag == "footer" or tree.has_class(child, "attribution"):
                yield "cite"
            elif child.tag == "img" or not tree.text_of(child):
                yield "figure"
            else:
                yield str(child.tag)
