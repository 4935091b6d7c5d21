"""Rewrites Javadoc's members, summaries and tables into plain structures."""

import re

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
_GRIDS = ("summary-table", "details-table")
_TABS = ("tableTab", "tabEnd")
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
_MEMBER_LINKS = ("member-name-link", "memberNameLink")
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
    lists = content.with_class(*_LAYOUT_LISTS)
    grids = content.with_class(*_GRIDS)
    bars = content.with_class("TableHeadingColor")
    for bar in bars:
        _rewrite_bar(bar)
    _unlink_type_variables(content)
    _unlink_outside_types(content)
    _rewrite_members(content)
    _join_summary_signatures(content)
    for layout in lists:
        if layout.tag == "ul":
            tree.retag([layout, *layout.iterchildren("li")], "div")
    content.discard(*content.with_class(*_TABS))
    _rewrite_captions(content)
    for grid in grids:
        _rewrite_grid(grid)
    for chain in content.with_class("inheritance"):
        _rewrite_inheritance(chain)
    for label in content.with_class("deprecated-label", "deprecatedLabel"):
        _rewrite_deprecation(label)
    for heading in content.with_tag("h3"):
        before = heading.getprevious()
        name = "" if before is None else before.get("name") or before.get("id")
        if re.search("inherited.from", name or ""):
            heading.set(canonical.RANK, "4")


def _rewrite_bar(bar: HtmlElement) -> None:
    """Up to Javadoc 6, a section's title is the first row of a table."""
    table = next(bar.iterancestors("table"), None)
    if table is not None and len(cells := tree.cells_of(bar)) == 1:
        bar.tag, cells[0].tag = "h2", "span"
        table.addprevious(tree.take(bar))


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
    for name in content.with_class(*_MEMBER_LINKS):
        code = next(name.iterancestors("code"), None)
        href = next((a.get("href") for a in name.iter("a")), None)
        if code is not None and href and code[0] is name and not code.text:
            text = tree.text_of(code)
            tree.empty(code, "code")
            code.append(tree.new("a", text, href=href))


def _rewrite_members(content: Content) -> None:
    members = []
    for heading in content.with_tag("h3", "h4"):
        after = heading.getnext()
        if after is not None and tree.has_class(after, "horizontal-scroll"):
            after = next(iter(after), None)
        if after is not None and _is_member(heading, after):
            members.append((heading, after, tree.text_of(heading)))
    labels = signatures.distinct_labels(
        [(name, tree.text_of(signature)) for _, signature, name in members]
    )
    heads = {heading for heading, _, _ in members}
    bars = set(content.with_class("TableHeadingColor"))
    for (heading, signature, name), label in zip(members, labels, strict=True):
        tree.empty(heading, str(heading.tag))
        heading.append(tree.new("code", label))
        for block in signature.itersiblings():
            if block in heads or block in bars:
                break
            for inner in block.iter(*HEADINGS):
                rank = signatures.MEMBER_RANK + int(str(inner.tag)[1])
                inner.set(canonical.RANK, str(rank))
        _rewrite_signature(signature, name)
    for signature in content.with_class(*_SIGNATURES):
        if signature.tag == "div":
            _rewrite_signature(signature, "")
    for type_name in content.with_class("typeNameLabel", "strong"):
        outer = type_name.getparent()
        if outer is not None and outer.tag == "pre":
            _rewrite_signature(outer, "")


def _is_member(heading: HtmlElement, after: HtmlElement) -> bool:
    if after.tag != "pre" or tree.has_class(after, *_SIGNATURES):
        return tree.has_class(after, *_SIGNATURES)
    before = heading.getprevious()
    anchor = "" if before is None else before.get("name", "")
    return anchor.partition("(")[0] == tree.text_of(heading) or tree.has_class(
        heading.getparent(), "blockList", "detail"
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
    lines = [signatures.wrapped(" ".join(x.split()), name) for x in lines]
    signatures.as_listing(signature, "\n".join(lines), "java")


def _rewrite_captions(content: Content) -> None:
    """A caption right under a heading only says the same again."""
    for caption in content.with_tag("caption"):
        table = caption.getparent()
        had_tabs = tree.holds(caption, tree.GONE)
        if table is not None and had_tabs and _follows_heading(table):
            content.discard(caption)
    for caption in content.with_class("caption", "table-tabs"):
        if _follows_heading(caption):
            content.discard(caption)


def _follows_heading(element: HtmlElement) -> bool:
    before = tree.neighbour(element, back=True)
    outer = element.getparent()
    if before is None and outer is not None and outer.tag == "div":
        before = tree.neighbour(outer, back=True)
    return before is not None and before.tag in HEADINGS


def _rewrite_grid(grid: HtmlElement) -> None:
    cells = tree.children(grid)
    if grid.tag != "div" or any(cell.tag != "div" for cell in cells):
        return
    width = sum(tree.has_class(cell, "table-header") for cell in cells)
    named = re.search(r"(two|three|four)-column", grid.get("class", ""))
    width = _COLUMNS[named[1]] if named else width
    if not width:
        return
    grid.tag = "table"
    for at, cell in enumerate(cells):
        if at % width == 0:
            grid.append(row := tree.new("tr"))
        is_header = at < width and tree.has_class(cell, "table-header")
        cell.tag = "th" if is_header else "td"
        row.append(cell)


def _rewrite_inheritance(chain: HtmlElement) -> None:
    """Write the nested list of superclasses as one line."""
    if chain.tag not in ("div", "ul"):
        return
    for step in list(chain.iterdescendants("div", "ul", "li")):
        if step.tag != "li":
            step.text = " → " + (step.text or "")
        step.tag = "span"
    chain.tag = "p"


def _rewrite_deprecation(label: HtmlElement) -> None:
    block = label.getparent()
    if (
        block is not None
        and block.tag == "div"
        and block[0] is label
        and not (block.text or "").strip()
        and not tree.is_inside(block, "td", "th")
    ):
        block.tag, label.tag = canonical.CALLOUT, canonical.CALLOUT_TITLE
        block.set("kind", "warning")
    else:
        label.tag = "strong"
