"""Takes out what is there for the browser and not for the reader."""

import re

from lxml.html import HtmlElement

from extractor.content import Content
from extractor.markdown.canonical import HEADINGS
from extractor.rewrites import tree

_UNREAD = (
    *("script", "style", "noscript", "template", "noembed", "noframes"),
    *("title", "datalist", "rp"),
)
_WIDGETS = re.compile(
    r"copybtn|copybutton|copy-?button\S*|copyButton\S*|copy-(code|btn|icon)\S*"
    r"|code-?copy\S*|md-clipboard|md-code__nav|btn-(clipboard|copy)|clip-button"
    r"|material-(icons|symbols)\S*|hideme|tooltiptext|mw-editsection"
)
_FOR_SCREEN_READERS = ("sr-only", "visually-hidden", "screen-reader-text")
_OPENS_A_SECTION = ("aria-expanded", "data-toggle", "data-bs-toggle")
_TOGGLES = re.compile(r"\S*(toggle|collaps)\S*")
_FOLD_CLASS = re.compile("accordion|collaps")


def remove_clutter(content: Content) -> None:
    tree.discard_all(content, tree.with_tag(content, *_UNREAD))
    for widget in tree.with_class_like(content, _WIDGETS):
        if len(tree.text_of(widget)) < 40 and not tree.holds(widget, "pre"):
            tree.discard(content, widget)
    for hint in tree.with_class(content, *_FOR_SCREEN_READERS):
        if _is_aside(hint):
            tree.discard(content, hint)
    for toggle in tree.with_class_like(content, _TOGGLES):
        if tree.text_of(toggle) in ("[+]", "[-]", "[−]"):
            tree.discard(content, toggle)
    controls = ("button", "input", "select", "textarea")
    for control in tree.with_tag(content, *controls):
        _rewrite_control(content, control)


def _is_aside(hint: HtmlElement) -> bool:
    """Words for screen readers stay where they name an icon."""
    link = next(hint.iterancestors("a"), None)
    if link is None:
        # It says what the frame around a code block depicts.
        frame = next(hint.iterancestors("figure"), None)
        return frame is not None and tree.holds(frame, "pre")
    if tree.text_of(link) != tree.text_of(hint):
        return True
    before = link.getprevious()
    return link.get("href", "").startswith("#") and (
        tree.is_inside(link, *HEADINGS)
        or (before is not None and before.tag in HEADINGS)
    )


def _rewrite_control(content: Content, control: HtmlElement) -> None:
    if control.tag == "textarea":
        control.tag = "pre"
    elif control.get("type") == "checkbox" and _starts_an_item(control):
        is_checked = control.get("checked") is not None
        tree.empty(control, "span", "☑ " if is_checked else "☐ ")
    elif control.tag != "button" or not _is_worded(control):
        tree.discard(content, control)


def _starts_an_item(control: HtmlElement) -> bool:
    return tree.is_inside(control, "li", "td") and (
        control.get("disabled") is not None
    )


def _is_worded(button: HtmlElement) -> bool:
    """Whether a button's text is part of a sentence, or titles a section."""
    parent = button.getparent()
    if parent is None or tree.is_inside(button, "pre"):
        return False
    if tree.is_inside(button, *HEADINGS):
        return tree.text_of(button) == tree.text_of(parent)
    return bool(
        (parent.text or "").strip()
        or (button.tail or "").strip()
        or parent.tag in ("td", "dt", "summary")
        or any(button.get(name) is not None for name in _OPENS_A_SECTION)
        or _FOLD_CLASS.search(button.get("class", ""))
        or tree.holds(button, *HEADINGS)
    )
