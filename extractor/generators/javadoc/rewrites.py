"""Rewrites Javadoc's members, summaries and tables into plain structures."""

import re
from itertools import takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import canonical, tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites import signatures
from utils.urls import is_web, resolve, split

_LAYOUT_LISTS = (
    *("blockList", "blockListLast", "block-list"),
    *("summary-list", "details-list", "member-list"),
)
_SIGNATURES = (
    *("member-signature", "memberSignature", "type-signature"),
    *("package-signature", "module-signature"),
)
_COLUMNS = {"two": 2, "three": 3, "four": 4}
_ANNOTATIONS = re.compile(r"(?:@(?!interface)[^\n]*\n)*")
_NAMING = XPath("descendant::a[@title][contains(@href, $file)]")
_OUTSIDE = XPath(
    "descendant::a[@href][@class='external-link' or @class='externalLink'"
    " or contains(@href, 'is-external=true')]"
    "[not(ancestor::div[@class='block' or @class='deprecation-comment'])]"
    "[not(ancestor::dd)]"
)
_PLATFORM = re.compile(r"/javax?/(lang|util|io|nio|net|math|time|text|sql)/")
_CLAUSE = re.compile(r"\n\s*(?=extends|implements|permits)")


def caption_tabbed_tables(content: Content) -> None:
    """Use a table's first tab as its caption. The tabs only filter rows."""
    for tabs in content.with_class("table-tabs"):
        first = tabs.find("button")
        if first is not None:
            caption = tree.new("strong", tree.text_of(first))
            content.replace(tabs, "p")
            tabs.append(caption)


def rewrite_javadoc(content: Content) -> None:
    # Up to Javadoc 6, a section's title is the first row of a table.
    bars = content.with_class("TableHeadingColor")
    for bar in bars:
        table = tree.parent(bar, "table")
        if table.tag == "table" and len(cells := tree.cells_of(bar)) == 1:
            bar.tag, cells[0].tag = "h2", "span"
            table.addprevious(tree.take(bar))
    _unlink_type_variables(content)
    _unlink_outside_types(content)
    _rewrite_members(content, set(bars))
    _join_summary_signatures(content)
    for layout in content.with_class(*_LAYOUT_LISTS):
        if layout.tag == "ul":
            tree.unwrap(layout, "li")
    content.discard(*content.with_class("tableTab", "tabEnd"))
    _rewrite_captions(content)
    for grid in content.find("div.summary-table, div.details-table"):
        _rewrite_grid(grid)
    for chain in content.with_class("inheritance"):
        if chain.tag in ("div", "ul"):
            _rewrite_inheritance(chain)
    for label in content.with_class("deprecated-label", "deprecatedLabel"):
        _rewrite_deprecation(label)
    for heading in content.with_tag("h3"):
        before = heading.getprevious()
        name = "" if before is None else tree.attribute(before, "name", "id")
        if re.search("inherited.from", name):
            heading.set(canonical.RANK, "4")


def _rewrite_inheritance(chain: HtmlElement) -> None:
    """Write the nested list of superclasses as one line."""
    for step in chain.iterdescendants("div", "ul"):
        step.text = " → " + (step.text or "")
    tree.retag(chain.iter("div", "ul", "li"), "span")
    chain.tag = "p"


def _unlink_type_variables(content: Content) -> None:
    """Unlink type variables and the class's name, which lead to the top."""
    file = content.url.rpartition("/")[2]
    for link in _NAMING(content.root, file=file) if file else ():
        if resolve(content.base_url, link.get("href")) == content.url:
            del link.attrib["href"]


def _unlink_outside_types(content: Content) -> None:
    """Unlink outside types such as `String`. An author's links stay."""
    host = split(content.url).host
    for link in _OUTSIDE(content.root):
        url = resolve(content.base_url, link.get("href")) or ""
        # Another reference on the same host may be in the mirror.
        if not is_web(url) or split(url).host != host or _PLATFORM.search(url):
            del link.attrib["href"]


def _join_summary_signatures(content: Content) -> None:
    """Make each signature in a summary one link to its member."""
    for name in content.with_class("member-name-link", "memberNameLink"):
        code = tree.parent(name, "code")
        href = next((a.get("href") for a in name.iter("a")), None)
        if href and code[:1] == [name] and not code.text:
            text = tree.text_of(code)
            tree.empty(code, "code")
            code.append(tree.new("a", text, href=href))


def _rewrite_members(content: Content, bars: set[HtmlElement]) -> None:
    members = []
    for heading in content.with_tag("h3", "h4"):
        after = heading.getnext()
        if tree.has_class(after, "horizontal-scroll"):
            after = next(iter(after), None)
        if after is not None and _is_member(heading, after):
            members.append((heading, after, tree.text_of(heading)))
    signatures.relabel_headings(members)
    ends = bars | {heading for heading, _, _ in members}
    for _, signature, name in members:
        following = signature.itersiblings()
        for block in takewhile(lambda each: each not in ends, following):
            for inner in block.iter(*HEADINGS):
                rank = signatures.MEMBER_RANK + int(str(inner.tag)[1])
                inner.set(canonical.RANK, str(rank))
        _rewrite_signature(signature, name)
    for signature in content.with_class(*_SIGNATURES):
        if signature.tag == "div":
            _rewrite_signature(signature, "")
    for type_name in content.find("pre > .typeNameLabel, pre > .strong"):
        _rewrite_signature(tree.parent(type_name), "")


def _is_member(heading: HtmlElement, after: HtmlElement) -> bool:
    if tree.has_class(after, *_SIGNATURES):
        return True
    before = heading.getprevious()
    anchor = "" if before is None else before.get("name", "")
    return after.tag == "pre" and (
        anchor.partition("(")[0] == tree.text_of(heading)
        or tree.has_class(heading.getparent(), "blockList", "detail")
    )


def _rewrite_signature(signature: HtmlElement, name: str) -> None:
    for link in signature.iter("a"):
        # The member's own name may link to a listing of its source.
        if "src-html/" in link.get("href", ""):
            del link.attrib["href"]
    if not name:
        # A rule parts a class's signature from its supertypes.
        tree.retag(signature.itersiblings("hr", preceding=True), tree.GONE)
    if signature.tag == "pre":
        signature.set(canonical.LANGUAGE, "java")
        for part in signature.iter():
            part.text = part.text and part.text.replace("\u200b", "")
            part.tail = part.tail and part.tail.replace("\u200b", "")
        return
    text = tree.raw_text(signature).replace("\u200b", "").strip()
    annotations = _ANNOTATIONS.match(text)
    end = annotations.end() if annotations else 0
    lines = [*text[:end].splitlines(), *_CLAUSE.split(text[end:])]
    text = "\n".join(" ".join(line.split()) for line in lines)
    signatures.as_listing(signature, text, name, "java")


def _rewrite_captions(content: Content) -> None:
    """Removes a caption right under a heading, as it says the same again."""
    for caption in content.with_tag("caption"):
        had_tabs = tree.holds(caption, tree.GONE)
        if had_tabs and _follows_heading(tree.parent(caption)):
            content.discard(caption)
    for caption in content.with_class("caption", "table-tabs"):
        if _follows_heading(caption):
            content.discard(caption)


def _follows_heading(element: HtmlElement) -> bool:
    before = tree.neighbour(element, back=True)
    if before is None and tree.parent(element).tag == "div":
        before = tree.neighbour(tree.parent(element), back=True)
    return tree.has_tag(before, *HEADINGS)


def _rewrite_grid(grid: HtmlElement) -> None:
    cells = tree.children(grid)
    width = sum(tree.has_class(cell, "table-header") for cell in cells)
    named = re.search(r"(two|three|four)-column", grid.get("class", ""))
    width = _COLUMNS[named[1]] if named else width
    if not width or any(cell.tag != "div" for cell in cells):
        return
    grid.tag = "table"
    for at, cell in enumerate(cells):
        if at % width == 0:
            grid.append(row := tree.new("tr"))
        is_header = at < width and tree.has_class(cell, "table-header")
        cell.tag = "th" if is_header else "td"
        row.append(cell)


def _rewrite_deprecation(label: HtmlElement) -> None:
    block = tree.parent(label)
    is_first = block[:1] == [label] and not (block.text or "").strip()
    is_in_table = tree.is_inside(block, "td", "th")
    if block.tag == "div" and is_first and not is_in_table:
        block.tag, label.tag = canonical.CALLOUT, canonical.CALLOUT_TITLE
        block.set("kind", "warning")
    else:
        label.tag = "strong"
