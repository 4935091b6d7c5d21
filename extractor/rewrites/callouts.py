"""Turns note and warning boxes into call-outs of GitHub's five kinds."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import (
    BLOCKS,
    CALLOUT,
    CALLOUT_TITLE,
    HEADINGS,
    RANK,
)
from extractor.dom.content import Content
from extractor.dom.lines import is_box, lines_of
from extractor.rewrites.images import file_stem
from extractor.rewrites.tooltips import is_tooltip
from utils.records.compiled import Flavor

_WORDS = {
    "note": "note notes info information notice remark seealso todo"
    " memo hosoku 注 注記 注釈 ノート メモ 補足 参考 備考 コラム 情報",
    "tip": "tip hint tips success ヒント ポイント ワンポイント",
    "important": "important 重要",
    "warning": "warning warn attention deprecated 注意 ご注意 注意事項"
    " chui chuui chuu 警告 非推奨 制限事項 留意事項",
    "caution": "caution danger error failure bug 危険",
}
_KINDS = {word: kind for kind in _WORDS for word in _WORDS[kind].split()}
# These say that an element is a box, and another class says of which kind.
_BOXES = re.compile(
    r"(theme-|markdown-|gh-|md-|bd-|docs?-)?(admonition|alert|callout)"
    r"|admonitionblock|custom-(block|container)|starlight-aside|notices?"
    r"|book-hint|hint-container|notecard|confluence-information-macro"
)
_KIND = "note|tip|hint|important|warning|attention|caution|danger|seealso"
_FRAME = "box|block|panel|msg|message"
_KINDS_ALONE = re.compile(
    rf"{_KIND}|deprecated|({_KIND}|info)[-_]?({_FRAME})"
    rf"|({_FRAME})[-_]*({_KIND})",
    re.IGNORECASE,
)
_BOX_TAGS = "div p aside blockquote details dl section table fieldset".split()
_TITLE_CLASS = re.compile(r"title|head(ing|er)|label|\bttl\b", re.IGNORECASE)
_BOX_TITLES = re.compile(r"(\S+[-_])?(title|ttl|heading)")
_AROUND_A_LABEL = ("p", "div", "blockquote", "span", "font")
_AROUND_A_WORD = " \u3000:：!！【】[]［］<>＜＞《》■●◆※⚠\ufe0f"
_LABEL = re.compile(
    r"\W*(\w+)(?:\s*[:：!！】\]］>＞》)）]\W*|\W*$|(?<![ -~])\s)"
)
_ICON_WORDS = re.compile(
    r"(?i)icon?|mark|img|アイコン|マーク|の|[-_\d]|(?<=_)[sml]$"
)
_WIDEST_ICON = 100
_DEEPEST_RANK = "99"
_LONGEST_TITLE = 200
_TITLE_TAGS = ("summary", "dt", "legend")


def rewrite_callouts(content: Content) -> None:
    boxes = content.with_class_like(_BOXES)
    boxes += content.with_class_like(_KINDS_ALONE)
    boxes += filter(_class_kind, content.with_tag("details", "aside"))
    known = set(boxes)
    boxes += (
        tree.parent(title)
        for title in content.with_class_like(_BOX_TITLES)
        if _opens_a_box(title) and known.isdisjoint(title.iterancestors())
    )
    by_look = _boxes_by_look(content, set(boxes))
    kinds = {
        box: by_look.get(box) or _class_kind(box)
        for box in (*boxes, *by_look)
        if box.tag in _BOX_TAGS
        and _is_aside(box)
        and not is_tooltip(content, box)
    }
    for box in list(kinds):
        # A box that only wraps another leaves the work to the inner one.
        body = tree.only_child(box)
        if body in kinds and body.tag != "table":
            outer_kind = kinds.pop(box)
            kinds[body] = kinds[body] or outer_kind
            box.tag = "div" if box.tag == "blockquote" else box.tag
    tables = {box for box in kinds if box.tag == "table"} - by_look.keys()
    for box, kind in kinds.items():
        if box in by_look and box.tag == "table":
            tree.unwrap_table(box)
        # A table that only drew the box around it has been unwrapped by now.
        if box not in tables or box.tag == "table":
            rewrite_box(content, box, kind)
    for quote in content.with_tag("blockquote"):
        if (label := _leading_label(quote)) is not None:
            _make_callout(quote, label, "")


def _opens_a_box(title: HtmlElement) -> bool:
    """Whether a title such as "Note" begins a box with an unknown class."""
    box = tree.parent(title)
    return (
        box.tag in ("div", "aside")
        and bool(tree.classes(box) and _title_kind(title))
        and tree.first_child(box) is title
        and tree.only_child(box) is None
        and not tree.holds(box, *HEADINGS)
    )


def _boxes_by_look(
    content: Content, known: set[HtmlElement]
) -> dict[HtmlElement, str]:
    """Boxes that open with an icon or a word such as 注意."""
    found: dict[HtmlElement, str] = {}
    taken = set(known)
    drawn = content.with_style(lambda s: s.is_drawn and s.tag != "table")
    for box in (*content.with_tag("table", "fieldset"), *drawn):
        is_free = taken.isdisjoint(tree.outward(box))
        kind = is_free and box.tag in _BOX_TAGS and _opening_kind(content, box)
        if kind and known.isdisjoint(box.iter()):
            found[box] = kind
            taken.add(box)
    return found


def _opening_kind(content: Content, box: HtmlElement) -> str:
    """The kind that a box's icon, first word or class names, or ""."""
    icon = _icon_kind(content, box)
    if box.tag == "table":
        cells = list(islice(box.iter("td", "th"), 4))
        is_row = len(cells) > 1 and cells[0].getnext() is cells[1]
        is_drawn = tree.is_ruled(box) or any(
            content.styles[each].is_drawn for each in (box, *cells)
        )
        # Words in two columns are data, unless an icon says otherwise.
        if len(cells) > 2 + is_row or not (icon if is_row else is_drawn):
            return ""
    elif not (box.tag == "fieldset" or is_box(content, box)):
        return ""
    if len(list(islice(box.iter(*HEADINGS), 2))) > 1:
        return ""
    lines = [line.strip() for line in lines_of(box)]
    label = _LABEL.match(lines[0]) if lines else None
    word = _first_kind([label[1]] if label else [])
    # A word alone in its box is a heading.
    if not lines or (label and word and lines == [label[0]]):
        return ""
    names = (name.rstrip("0123456789_-") for name in tree.classes(box))
    return word or icon or _first_kind(names)


def _first_kind(words: Iterable[str]) -> str:
    return next(filter(None, (_KINDS.get(w.lower()) for w in words)), "")


def _icon_kind(content: Content, box: HtmlElement) -> str:
    """The kind that the picture at the start of a box stands for."""
    names: list[str] = []
    for layer in tree.leading(box):
        style = content.styles[layer]
        files = [style.picture, style.before.picture if style.before else ""]
        if layer.tag == "img":
            names += (layer.get("alt", ""), layer.get("title", ""))
            width = layer.get("width", "")
            if width.isdecimal() and int(width) > _WIDEST_ICON:
                return ""
            files.append(layer.get("src", ""))
        names += map(file_stem, files)
    words = (_ICON_WORDS.sub("", name).strip(_AROUND_A_WORD) for name in names)
    return _first_kind(words)


def _is_aside(box: HtmlElement) -> bool:
    """Whether a box is a remark, and not a section of the page.

    A box with a main heading is a section, unless the heading only says
    "Note".
    """
    return tree.shows(box) and all(
        each.tag == "h2" and _title_kind(each) for each in box.iter("h1", "h2")
    )


def _class_kind(box: HtmlElement) -> str:
    kinds = [
        _KINDS[word]
        for name in tree.classes(box)
        # Sphinx makes a class of any title.
        if not name.startswith("admonition-") or name.count("-") == 1
        for word in re.split(rf"[-_]+|{_FRAME}", name.lower())
        if word in _KINDS and word != "notice"
    ]
    if kinds:
        # Some call every box a note. Docusaurus names its own kind first,
        # and then a colour like another.
        return next((kind for kind in kinds if kind != "note"), "note")
    return _KINDS.get(box.get("data-callout", box.get("data-type", "")), "")


def rewrite_box(content: Content, box: HtmlElement, kind: str) -> None:
    """Makes a call-out of a box. With no `kind`, its title decides."""
    title = None
    table = box if box.tag == "table" else tree.only_child(box)
    if tree.has_tag(table, "table"):
        title = _unwrap_layout(content, table)
    if box.tag == "table":
        # It holds data, and the class is only its colour.
        return
    if title is None:
        title = _title(box, content.flavor)
    first = tree.first_child(box)
    if tree.has_tag(first, *HEADINGS):
        kind = kind or _title_kind(first)
    if title is None and tree.has_tag(first, "p", "div"):
        title = first if _title_kind(first) else None
    if box.tag == "dl":
        tree.retag(box.iterchildren("dt", "dd"), "div")
    _make_callout(box, title, kind)


def _unwrap_layout(content: Content, table: HtmlElement) -> HtmlElement | None:
    """Remove the table in which DocBook and Asciidoctor lay out a box."""
    cells = [cell for row in tree.cells_by_row(table) for cell in row]
    if not 1 < len(cells) <= 3 or not (
        tree.has_class(cells[0], "icon")
        or not tree.text_of(cells[0])
        or _title_kind(cells[0])
    ):
        return None
    content.discard(*cells[0].iter("img"))
    titles = [cell for cell in cells[:-1] if tree.text_of(cell)]
    tree.unwrap_table(table)
    return titles[0] if titles else _title(cells[-1], content.flavor)


def _title(box: HtmlElement, flavor: Flavor) -> HtmlElement | None:
    for first in tree.leading(box)[1:]:
        if first.tag in HEADINGS:
            if flavor == "obsidian":
                return first
            # It stays a heading, but opens no section of the page.
            first.set(RANK, _DEEPEST_RANK)
            return None
        names = first.get("class", "")
        is_title = first.tag in _TITLE_TAGS or _TITLE_CLASS.search(names)
        if is_title and not tree.holds(first, "pre", "li", "table", *HEADINGS):
            return first if len(tree.text_of(first)) < _LONGEST_TITLE else None
        if first.tag != "div":
            break
    return _leading_label(box)


def _title_kind(title: HtmlElement) -> str:
    return _KINDS.get(tree.text_of(title).strip(_AROUND_A_WORD).lower(), "")


def _leading_label(box: HtmlElement) -> HtmlElement | None:
    """A bold word such as "Note:" at the very start, set off from the rest."""
    first = tree.first_child(tree.leading(box, *_AROUND_A_LABEL)[-1])
    if not tree.has_tag(first, "b", "strong"):
        return None
    layers = takewhile(lambda e: e.tag not in BLOCKS, tree.outward(first))
    after = next((each.tail for each in layers if each.tail), " ")
    is_apart = (
        tree.text_of(first).endswith((":", "：", "!", "】"))
        or after.lstrip().startswith((":", "："))
        or (after[0].isspace() and not after.lstrip()[:1].islower())
    )
    return first if _title_kind(first) and is_apart else None


def _make_callout(
    box: HtmlElement, title: HtmlElement | None, kind: str
) -> None:
    box.tag = CALLOUT
    if title is not None:
        kind = kind or _title_kind(title)
        if title.tag not in BLOCKS and title.tail:
            title.tail = title.tail.lstrip(" :：")
        tree.retag(title.iterdescendants("p", "div"), "span")
        title.tag = CALLOUT_TITLE
        tree.put_first(box, tree.take(title))
    box.set("kind", kind or "note")
