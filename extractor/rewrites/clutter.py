"""Removes scripts, copy buttons, tooltips and other interface clutter."""

import re

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites.styled.hidden import switches
from extractor.rewrites.tooltips import rewrite_tooltip_elements

_UNREAD = (
    *("script", "style", "template", "noembed", "noframes", "title"),
    *("datalist", "rp"),
)
_WIDGETS = re.compile(
    r"copybtn|copybutton|copy-?button\S*|copyButton\S*|copy-(code|btn|icon)\S*"
    r"|code-?copy\S*|md-clipboard|md-code__nav|btn-(clipboard|copy)|clip-button"
    r"|material-(icons|symbols)\S*|mw-editsection"
)
# Nothing, an icon font's ligature, a link in brackets, or a call to copy.
_WIDGET_WORDS = re.compile(
    r"[a-z0-9_]*|\W*|\[.{1,30}\]|.{0,12}(?i:cop[yi]|kopi|コピー|复制|複製|복사).{0,24}"
)
_FOR_SCREEN_READERS = re.compile(
    r"(\S*[-_:])?(?<!not-)(sr-?only|visually-?hidden|screen-?reader(-?(text|only))?"
    r"|assistive(-text)?|show-for-sr|a11y-hidden|invisible-label)(_\w+)?",
    re.IGNORECASE,
)
_PARTS_OF_CONTENT = (*HEADINGS, "td", "th", "dt", "dd", "caption")
_BARE = ("a", "button", "div", "span", "clipboard-copy")
_LONGEST_HINT = 120
_ABOUT_COPYING = re.compile(
    r"\S*(?i:cop(y|ied)|clip|toast|snackbar|tool-?tip|close)\S*"
)
_TOGGLES = re.compile(r"\S*(toggle|collaps)\S*")
_THING = r"(?: (?:the )?(?:link|code|url|text|page|snippet|permalink))?"
_BUTTON_WORDS = re.compile(
    rf"×|(?:\W*(?:(?:click to )?copy{_THING}|(?:\w+ )?copied)"
    r"(?: to (?:the |your )?clipboard)?\W*"
    r"|(?:リンク|コード|URL)?を?(?:クリップボードに)?コピー(?:する|しました|完了)?[!！。]?"
    r"|已?复制(?:代码|链接|成功)?[!！]?|복사|kopieren|copier|copiar){1,2}",
    re.IGNORECASE,
)
_FOLDING_WORDS = re.compile(
    r"\W*((collapse|expand)( all)?|(show|hide|toggle|open|close) all"
    r"|(show|see) (more|less)"
    r"|(すべて|全て)を?(展開|折りたたむ|開く|閉じる))\W*",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPTS = re.compile(
    "script|スクリプト|脚本|스크립트", re.IGNORECASE
)
_LONGEST_OUTLINE_LABEL = 30


def remove_clutter(content: Content) -> None:
    for unread in content.with_tag(*_UNREAD):
        content.replace(unread)
    for fallback in content.with_tag("noscript"):
        text = tree.text_of(fallback)
        # With links it stands in for a menu, or is a tracker's frame.
        is_text = text and not tree.holds(fallback, "a")
        if not is_text or _ASKS_FOR_SCRIPTS.search(text):
            content.replace(fallback)
    _remove_copy_labels(content)
    rewrite_tooltip_elements(content)
    for widget in content.with_class_like(_WIDGETS):
        # An icon that has been given a name has lost its class.
        is_widget = tree.classes(widget) and not tree.holds(widget, "pre")
        if is_widget and _WIDGET_WORDS.fullmatch(tree.text_of(widget)):
            content.discard(widget)
    for hint in content.with_class_like(_FOR_SCREEN_READERS):
        if _is_aside(hint):
            content.discard(hint)
    for toggle in content.with_class_like(_TOGGLES):
        if tree.text_of(toggle) in ("[+]", "[-]", "[−]"):
            content.discard(toggle)
    for switch in (*switches(content), *content.with_tag("button")):
        is_alone = not any(map(str.isalnum, switch.tail or ""))
        if is_alone and _FOLDING_WORDS.fullmatch(tree.text_of(switch)):
            content.discard(switch)


def _remove_copy_labels(content: Content) -> None:
    """Remove "Copy" labels, if their class or nearby code confirms them."""
    labels = content.with_class_like(_ABOUT_COPYING)
    for listing in content.with_tag("pre"):
        beside = (listing.getprevious(), listing.getnext())
        labels += (e for e in beside if tree.has_tag(e, *_BARE))
    for label in labels:
        if (
            label.tag in _BARE
            and _BUTTON_WORDS.fullmatch(tree.text_of(label))
            and not tree.holds(label, "pre", "code", "img", *HEADINGS)
            and not _is_in_sentence(label)
        ):
            content.discard(label)


def _is_in_sentence(label: HtmlElement) -> bool:
    """Whether a label is part of a sentence, as in "Click Copy to go on"."""
    return tree.text_of(label) != "×" and bool((label.tail or "").strip())


def _is_aside(hint: HtmlElement) -> bool:
    """Whether words for screen readers only add to what the page shows.

    Where they are all of a link or a line, they name an icon, and must stay.
    """
    text = tree.text_of(hint)
    if len(text) > _LONGEST_HINT or hint.tag in _PARTS_OF_CONTENT:
        return False
    link = tree.parent(hint, "a")
    if link.tag != "a":
        line = tree.parent(hint, *_PARTS_OF_CONTENT, "li", "p")
        return line.tag == tree.GONE or not tree.is_all_of(hint, line)
    is_permalink = link.get("href", "").startswith("#") and (
        tree.is_inside(link, *HEADINGS)
        or tree.has_tag(link.getprevious(), *HEADINGS)
    )
    return is_permalink or not tree.is_all_of(hint, link)


def remove_pinned_outlines(content: Content) -> None:
    """Remove a page's outline that stays in the window during scrolling."""
    for box in content.with_style(lambda style: style.is_pinned):
        hrefs = box.xpath(".//a/@href")
        label = "".join(box.xpath(".//text()[not(ancestor::a)]"))
        if (
            box.tag in ("div", "nav", "aside", "ul")
            and {href[:1] for href in hrefs} == {"#"}
            and len("".join(label.split())) <= _LONGEST_OUTLINE_LABEL
            and tree.holds(box, "li")
            and not (tree.holds(box, "h1") or content.has_kept_text(box))
        ):
            # Its words are the headings', so its removal needs no warning.
            content.replace(box)
