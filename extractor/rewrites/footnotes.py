"""Turns a page's footnotes into Markdown footnotes at the end of the page."""

import re
from itertools import takewhile
from urllib.parse import unquote

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS, NOTE, NOTE_REFERENCE
from extractor.dom.content import Content

_CLASSES = ("footnote-reference", "footnote-ref", "footnote", "footnoteRef")
_UNCLASSED = XPath(
    "descendant::sup/a[starts-with(@href, '#')]"
    "[@role='doc-noteref' or @data-footnote-ref or starts-with(@href, '#fn')]"
)
# Word processors and wikis mark a note only by a link each way.
_NAMED_MARKS = XPath(
    "descendant::a[@name or @id or parent::sup/@id][starts-with(@href, '#')]"
    "[parent::sup or descendant::sup or starts-with(., '[')]"
)
_LONGEST_BACK_LINK = 30
_LABEL = re.compile(r"[\[(]?(\d{1,4}|[*†‡§¶#♠♥♦♣]+|[a-z])[\])]?\.?")
_BACK_MARK = re.compile(r"[↩↑^⤴][\ufe0e\ufe0f]?\d*")
_MARKS = re.compile(r"[\W\d]*|\[\S+\]|\w")
_LABEL_CLASSES = ("label", "backrefs", "fn-backref", "footnote-backref")


def rewrite_footnotes(content: Content) -> None:
    # Older docutils writes a note as a table of its label and its body.
    for table in content.find("table.footnote, table.citation"):
        tree.unwrap_table(table)
        for label in tree.inner(table, "label"):
            label.tag = "span"
            tree.put_first(table, tree.take(label))
    if references := _references(content):
        _make_notes(content, references)
    for note in content.with_class("footnote", "citation"):
        if note.tag in ("aside", "div"):
            _inline_label(note)


def _inline_label(note: HtmlElement) -> None:
    """Put the label on the first line of a note that stays in place."""
    label = tree.first_child(note)
    if label is None or not tree.has_class(label, "label"):
        return
    body = tree.neighbour(label)
    if tree.has_tag(body, "div", "p"):
        line = tree.leading(body, "div", "p")[-1]
        line.text = " " + (line.text or "")
        tree.put_first(line, tree.take(label))


def _references(content: Content) -> dict[HtmlElement, bool]:
    """Each link that may cite a note, and whether its markup says so."""
    links = [
        link
        for marked in content.with_class(*_CLASSES)
        if marked.tag in ("a", "sup", "span")
        for link in marked.iter("a")
    ]
    known = dict.fromkeys([*links, *_UNCLASSED(content.root)])
    found = dict.fromkeys([*known, *_NAMED_MARKS(content.root)])
    return {
        link: link in known
        for link in found
        if link.get("href", "").startswith("#") and _is_mark(link)
    }


def _is_mark(element: HtmlElement) -> bool:
    """Whether its whole text is a note's number or sign."""
    return bool(_LABEL.fullmatch(tree.text_of(element)))


def _backlink_addresses(link: HtmlElement) -> set[str]:
    """The addresses by which a note may link to this mark."""
    names = link.xpath("@id | @name | parent::sup/@id")
    return {f"#{name}" for name in names}


def _make_notes(content: Content, references: dict[HtmlElement, bool]) -> None:
    targets = tree.fragment_targets(content.root)
    notes: dict[HtmlElement, str] = {}
    back = {way for link in references for way in _backlink_addresses(link)}
    for link, is_known in references.items():
        target = targets.get(unquote(link.get("href", "")[1:]))
        # A note's link back to its mark may look just like a mark.
        if target is None or references.get(target) or link.tag != "a":
            continue
        if target not in notes:
            if not (is_known or _answers(target, link)):
                continue
            body = _body(target)
            if body is None or body in link.iterancestors():
                continue
            notes[target] = str(len(notes) + 1)
            _move_note(content, body, notes[target], back)
        mark = tree.parent(link)
        if mark.tag != "sup" or not _is_mark(mark):
            mark = link
        content.replace(mark, NOTE_REFERENCE)
        mark.set("number", notes[target])


def _answers(target: HtmlElement, mark: HtmlElement) -> bool:
    """Whether a note starts at `target`, with a link back to the mark."""
    first = tree.first_child(tree.parent(target, "p"))
    if target.tag == "a" and first is not target:
        return False
    ways = _backlink_addresses(mark)
    return any(link.get("href") in ways for link in target.iter("a"))


def _body(target: HtmlElement) -> HtmlElement | None:
    """The element that holds the note at a link's target, if there is one."""
    if target.tag == "dt":
        definition = target.getnext()
        if not tree.has_tag(definition, "dd"):
            return None
        target.tag = "span"
        tree.put_first(definition, tree.take(target))
        return definition
    if target.tag in ("a", "span", "sup"):
        holder = tree.parent(target, "p", "li", "div", *HEADINGS)
        if holder.tag in HEADINGS and _is_mark(holder):
            # Texinfo makes a heading of each note's label.
            ends = (*HEADINGS, "hr")
            rest = holder.itersiblings()
            holder.extend(list(takewhile(lambda e: e.tag not in ends, rest)))
            return holder
        return holder if holder.tag == "p" else None
    is_note = target.tag in ("aside", "div", "li", "p")
    return target if is_note and not tree.holds(target, *HEADINGS) else None


def _move_note(
    content: Content, body: HtmlElement, number: str, back: set[str]
) -> None:
    first = tree.first_child(body)
    if tree.has_tag(first, "p"):
        first = tree.first_child(first)
    if tree.has_tag(first, "a", "span", "sup") and _is_mark(first):
        first.tail = (first.tail or "").removeprefix(".")
        content.discard(first)
    for part in list(body.iterdescendants("a", "span", "em")):
        if _is_backlink(part, back) or _is_label(part):
            content.discard(part)
    body.tag = NOTE
    body.set("number", number)
    content.root.append(tree.take(body))


def _is_backlink(part: HtmlElement, back: set[str]) -> bool:
    """A link to a mark, or a row of them: "^ a b"."""
    text = tree.text_of(part)
    hrefs = [link.get("href", "") for link in part.iter("a")]
    if not hrefs or len(text) > _LONGEST_BACK_LINK:
        return False
    if _BACK_MARK.fullmatch(text):
        return hrefs[0].startswith("#")
    is_row = all(len(word) == 1 for word in text.split())
    return back.issuperset(hrefs) and (part.tag == "a" or is_row)


def _is_label(part: HtmlElement) -> bool:
    """A note's own mark, or its links back to where it is cited: "(1, 2)"."""
    parts = (part, *part.iterchildren("a"))
    is_marked = any(tree.has_class(each, *_LABEL_CLASSES) for each in parts)
    return is_marked and bool(_MARKS.fullmatch(tree.text_of(part)))
