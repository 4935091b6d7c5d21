"""Replaces form controls with their text, where that text is content."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content

_OPENS_A_SECTION = ("aria-expanded", "data-toggle", "data-bs-toggle")
_FOLD_CLASS = re.compile("accordion|collaps")
_CARRIES_VALUE = ("text", "button", "submit", "reset", "number")


def rewrite_controls(content: Content) -> None:
    for tip in content.with_class("tooltiptext"):
        if tree.is_inside(tip, "button", "pre") or not tree.text_of(tip):
            content.discard(tip)
        else:
            tree.parenthesise(tip)
    for control in content.with_tag("button", "input", "select", "textarea"):
        if control.tag == "textarea":
            control.tag = "pre"
        elif control.tag == "button":
            if not _is_worded(control):
                content.discard(control)
        elif shown := _shown(control):
            content.replace(control, "span", shown)
        else:
            content.discard(control)


def _shown(control: HtmlElement) -> str:
    """What a field shows, if it is there as an example or as data."""
    kind = control.get("type", "text").lower()
    if kind == "checkbox":
        is_task = "disabled" in control.attrib
        is_task = is_task and tree.is_inside(control, "li", "td")
        if not is_task and tree.parent(control).tag != "td":
            return ""
        return "☐ " if control.get("checked") is None else "☑ "
    if control.get("onchange") or not _is_in_text(control):
        return ""
    if control.tag == "select":
        return " / ".join(map(tree.text_of, control.iter("option")))
    if kind == "image":
        return control.get("alt", "")
    return control.get("value", "") if kind in _CARRIES_VALUE else ""


def _is_in_text(control: HtmlElement) -> bool:
    parent = tree.parent(control)
    beside = (parent.text or "") + (control.tail or "")
    return bool(beside.strip()) or parent.tag in ("td", "dt", "summary")


def _is_worded(button: HtmlElement) -> bool:
    """Whether a button's text is part of a sentence, or titles a section."""
    parent = tree.parent(button)
    if tree.is_inside(button, "pre"):
        return False
    if tree.is_inside(button, *HEADINGS):
        return tree.text_of(button) == tree.text_of(parent)
    return bool(
        _is_in_text(button)
        or (parent.tag == "a" and tree.is_inside(parent, "p", "li", "td"))
        or any(button.get(name) is not None for name in _OPENS_A_SECTION)
        or _FOLD_CLASS.search(button.get("class", ""))
        or tree.holds(button, *HEADINGS)
    )
