"""Finds what stands under a label: a panel, a listing or a call-out's body.

It marks the tree, and `blocks` hands the marks on to its blocks.
"""

import re
from collections.abc import Iterator
from itertools import count

from lxml.html import HtmlElement

# The numbers of the labels that an element is under or is, outermost first.
UNDER = "data-under"
# On a block that opens with a label: that label, or "" if it is all.
LABEL = "data-label"

_CALL_OUT = re.compile(r"\[!\w+\].*")
_ENDS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "hr"))
_LONGEST_ITEM_LABEL = 80
_PARTS = "p | ul | ol"


def mark_labels(root: HtmlElement) -> None:
    numbers = map(str, count())
    for parent in root.iter("body", "blockquote", "li"):
        for run in _labelled_runs(parent):
            number = next(numbers)
            for each in run:
                each.set(UNDER, f"{each.get(UNDER, '')} {number}")


def _labelled_runs(parent: HtmlElement) -> Iterator[list[HtmlElement]]:
    children = list(parent)
    if parent.tag == "blockquote" and children and _opens(children[0]):
        yield children
    if parent.tag == "li" and (run := _item_and_listing(parent)):
        run[0].set(LABEL, "")
        yield run
    runs = []
    # Backwards, as only the rule that ends a group shows that it is of tabs.
    body: list[HtmlElement] = []
    in_tabs = False
    for child in reversed(children):
        if child.tag in _ENDS:
            body, in_tabs = [], child.tag == "hr"
        elif child.tag == "p" and not child.text_content().strip():
            continue  # An anchor, or an image.
        elif not _is_bold(child):
            body.append(child)
        elif body:
            child.set(LABEL, "")
            body.reverse()
            runs.append([child, *(body if in_tabs else _up_to_code(body))])
            body = []
        elif runs and child.getnext() is runs[-1][0]:
            child.set(LABEL, "")
            runs.append([child, *runs[-1]])
    yield from reversed(runs)


def _opens(first: HtmlElement) -> bool:
    """Whether it opens a call-out, in which case it is marked."""
    text = first.text_content().strip()
    if first.tag != "p" or not (line := _CALL_OUT.match(text)):
        return False
    titles = ("", first[0].text_content() if len(first) == 1 else "")
    first.set(LABEL, "" if text[line.end() :].strip() in titles else line[0])
    return True


def _item_and_listing(item: HtmlElement) -> list[HtmlElement]:
    """As in "- Controller", with the code in the item or after its list."""
    if item.find(".//pre") is not None:
        run = list(item) if item[0].tag == "p" else []
    else:
        after = item.xpath("parent::*[count(*) = 1]/following-sibling::*[1]")
        is_lone = after and after[0].tag == "pre" and not item.xpath(_PARTS)
        run = [*item.xpath(".."), *after] if is_lone else []
    if not run or _is_bold(run[0]):
        return []
    length = len(run[0].text_content().strip())
    return run if 0 < length <= _LONGEST_ITEM_LABEL else []


def _is_bold(element: HtmlElement) -> bool:
    if element.tag != "p" or element.find("strong") is None:
        return False
    plain = element.xpath(".//text()[not(ancestor::strong)]")
    return not "".join(plain).strip()


def _up_to_code(body: list[HtmlElement]) -> list[HtmlElement]:
    """A line of text, such as a file's name, may precede a label's code."""
    second_is_code = len(body) > 1 and body[1].tag == "pre"
    return body[: 2 if second_is_code and body[0].tag != "pre" else 1]
