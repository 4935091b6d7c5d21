"""Rewrites hidden text: pop-ups, and labels that are shown one at a time.

Hidden text is content. It is removed only if a visible alternative replaces
it.
"""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import line_of
from extractor.dom.style import Style
from utils.urls import resolve

_LONGEST_LABEL = 40
_WORD = re.compile(r"[^\W_]+|[○◯◎△×✓✗]")


def rewrite_twins(content: Content) -> None:
    """Keep the visible one of two labels or blocks that alternate."""
    styles = content.styles
    for element, style in content.with_style(lambda s: s.hidden).items():
        if element.tag == "br" or (
            style.varies and _is_for_narrow_screens(content, element)
        ):
            content.replace(element)
        if element.tag not in ("span", "div", "p", "a"):
            continue
        shown = (e for e in tree.neighbours(element) if not styles[e].hidden)
        if any(_stands_in_for(content, other, element) for other in shown):
            content.discard(element)
    for switch in switches(content):
        # A script hides one of them, where no sheet does.
        labels = [each for each in switch if tree.text_of(each)]
        if len(labels) == 2 and len(set(map(tree.text_of, labels))) == 1:
            content.replace(labels[1])


def _is_for_narrow_screens(content: Content, hidden: HtmlElement) -> bool:
    """Whether a block on show beside it has all its words and links."""
    words = set(_words(hidden))
    pictures = len(list(hidden.iter("img")))
    for other in _possible_twins(content, hidden) if words or pictures else ():
        style = content.styles[other]
        text = " ".join(_words(other))
        if (
            all(_has_word(text, word) for word in words)
            and (style.varies or not pictures)
            and pictures <= len(list(other.iter("img")))
            and _targets(hidden) <= _targets(other)
        ):
            return True
    return False


def _possible_twins(
    content: Content, hidden: HtmlElement
) -> list[HtmlElement]:
    if hidden.tag not in BLOCKS:
        # A narrow table repeats the header's labels in each cell.
        return list(hidden.xpath("ancestor::td[1]/ancestor::table[1]//th"))
    box = tree.wrappers(hidden, content.root)[-1]
    beside = tree.neighbours(box)
    return [
        other
        for other in (*box.itersiblings(preceding=True), *box.itersiblings())
        if (other in beside or content.styles[other].varies)
        and not any(content.styles[e].hidden for e in (other, *other[:1]))
    ]


def _words(element: HtmlElement) -> list[str]:
    return _WORD.findall(" ".join(element.itertext()).casefold())


def _has_word(text: str, word: str) -> bool:
    """Whether a text holds a word.

    Word boundaries are no help in Japanese, but 50 must not be found in 500.
    """
    return bool(re.search(rf"(?<![0-9]){word}(?![0-9])", text))


def _stands_in_for(
    content: Content, shown: HtmlElement, hidden: HtmlElement
) -> bool:
    """Whether a visible element is the other form of a hidden one."""
    texts = [tree.text_of(each) for each in (shown, hidden)]
    if shown.tag != hidden.tag or not all(texts) or tree.holds(hidden, "img"):
        return False
    if not _targets(hidden) <= _targets(shown):
        return False
    if texts[0] == texts[1]:
        is_code = tree.is_inside(hidden, "pre") or tree.holds(hidden, "pre")
        return not is_code and hidden.get("role") != "tabpanel"
    if hidden.tag != "span" or max(map(len, texts)) > _LONGEST_LABEL:
        return False
    if content.styles[shown].varies and content.styles[hidden].varies:
        return True
    # "Show" and "Hide" are all of their control. A pop-up has a word ahead.
    control = tree.parent(hidden)
    is_button = control.tag in ("button", "summary", "label")
    return (
        (is_button or is_switch(content, control))
        and len([part for part in control if tree.text_of(part)]) == 2
        and not _is_in_sentence(control)
    )


def _targets(element: HtmlElement) -> set[str]:
    return {link.get("href", "#") for link in element.iter("a")} - {"#"}


def is_switch(content: Content, link: HtmlElement) -> bool:
    """Whether a link leads nowhere, and is only there to be clicked."""
    if link.tag != "a":
        return False
    href = link.get("href", "#" if link.get("onclick") else "").strip()
    if href.endswith("#") and len(href) > 1:
        return resolve(content.base_url, href[:-1]) == content.url
    return href in ("#", "#!") or href.lower().startswith("javascript:")


def switches(content: Content) -> list[HtmlElement]:
    return [a for a in content.with_tag("a") if is_switch(content, a)]


def _is_in_sentence(element: HtmlElement) -> bool:
    line = line_of(element)
    return line is None or tree.text_of(line) != tree.text_of(element)


def rewrite_pop_ups(content: Content) -> None:
    """Words that appear beside others, on a click or under the pointer."""
    pop_ups = {
        element
        for element in content.with_style(_may_pop_up)
        if any(map(str.isalnum, tree.text_of(element)))
        and not tree.holds_blocks(element)
        and not tree.is_inside(element, "pre", "code", "button", MATH)
        and _is_in_sentence(element)
    }
    for switch in switches(content):
        arrows = list(switch.iter("img")) if tree.text_of(switch) else []
        if arrows or not pop_ups.isdisjoint(switch):
            switch.attrib.pop("href", None)
        # Its description is the state that the page began in.
        for arrow in arrows:
            arrow.set("alt", "")
    for element in pop_ups:
        if tree.text_of(element)[0] not in "(（[":
            # The little arrow of a balloon is drawn around a space.
            if len(element) and not tree.shows(element[0]):
                element[0].text = None
            tree.parenthesise(element)


def _may_pop_up(style: Style) -> bool:
    return style.tag == "span" and (style.hidden or style.is_lifted)
