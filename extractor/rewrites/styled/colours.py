"""What a page says by colour alone stays visible without colour.

Most colour is decoration, so a colour counts only if the page speaks of it,
or if nothing else tells the coloured cells from the others. Red words within
other text are always meant as emphasis.
"""

import colorsys
import re
from functools import cached_property, lru_cache

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS, CALLOUT_TITLE, HEADINGS, MATH
from extractor.dom.content import Content
from extractor.dom.lines import has_own_text, innermost_blocks
from extractor.dom.style import Style
from extractor.styles.page import styles_in_listings
from utils.labels import label

# Each name stands for the hues up to so many degrees.
_HUES = {15: "red", 42: "orange", 70: "yellow", 170: "green", 255: "blue"}
_HUES |= {325: "purple", 360: "red"}
# The words for each colour, in English and in Japanese or Chinese.
_WORDS = {
    "red": ("red|pink", "[赤朱红紅桃]|ピンク"),
    "orange": ("orange|brown|amber", "[橙茶]|オレンジ"),
    "yellow": ("yellow", "黄"),
    "green": ("green", "[緑绿]|グリーン"),
    "blue": ("blue", "[青紺蓝藍]|水色|ブルー"),
    "purple": ("purple|violet|pink|magenta", "[紫桃]|ピンク"),
    "grey": ("gr[ae]y", "灰|グレ[ーイ]"),
}
# A red frame is part of a screenshot, and a red lamp is part of a machine.
_MENTIONS = {
    name: re.compile(
        rf"\b(in|are|marked|shown|shaded) (bold |light |dark )?({english})\b"
        rf"(?![-/]| \w+ (button|icon)| Hat)|\b(?i:{english})(ed[ -]out|:| ="
        r"| (text|type|font|colou?r|letters|words?|items?|cells?|rows?|entries"
        r"|values?|fields?|parts?|background|indicates|means|marks|denotes))\b"
        rf"|({japanese})色?(い|の|になって?い?る|で[書示表記])?"
        r"(太?文?字|部分|箇所|項目|セル|マス|欄|行|背景|網|下線|書き|アウト"
        rf"|[はが：:])|({japanese})色?[でく](書|示|表|記|塗|強調)"
    )
    for name, (english, japanese) in _WORDS.items()
}
_ANY_COLOUR = re.compile(
    r"色(付き|つき|の付|のつ|が付|分け)|この色|着色"
    r"|\b(colou?red|colou?r-coded|this colou?r)\b",
    re.IGNORECASE,
)
_SHADING = re.compile(
    r"網[掛か]け?|背景色|塗りつぶ|ハイライト|マーカー|\b(shaded|shading|highlighted)\b",
    re.IGNORECASE,
)
_UNDERLINE = re.compile("下線|アンダーライン|underlin", re.IGNORECASE)
_UNLINKED_TEXT = ".//text()[normalize-space()][not(ancestor::a[@href])]"
_CODE = ("pre", "code", "tt", "samp", "kbd", MATH)
_NO_PLACE = (*_CODE, *HEADINGS, CALLOUT_TITLE, "th", "caption", "mark")
_OUTSIDE_CODE = ".//text()[not(ancestor::pre or ancestor::code)]"


@lru_cache(maxsize=1024)
def colour_name(colour: str) -> str:
    """The plain name of a colour, or "" for white and black."""
    shares = [byte / 255 for byte in bytes.fromhex(colour[1:] or "000000")]
    hue, saturation, value = colorsys.rgb_to_hsv(*shares)
    if saturation * value < (0.07 if value > 0.9 else 0.25):
        return "grey" if 0.38 < value < 0.97 else ""
    return next(name for most, name in _HUES.items() if hue * 360 <= most)


class ColourLegend:
    """The colours that a page speaks of."""

    def __init__(self, content: Content) -> None:
        self._root = content.root
        self._found: dict[re.Pattern[str], bool] = {}

    @cached_property
    def _prose(self) -> str:
        return "".join(self._root.xpath(_OUTSIDE_CODE))

    def mentions(self, colour: str, is_background: bool) -> bool:
        name = colour_name(colour)
        return bool(name) and (
            self.has(_MENTIONS[name])
            or (is_background and self.has(_SHADING))
            or ((is_background or name != "grey") and self.has(_ANY_COLOUR))
        )

    def has(self, pattern: re.Pattern[str]) -> bool:
        if pattern not in self._found:
            self._found[pattern] = bool(pattern.search(self._prose))
        return self._found[pattern]


def rewrite_coloured_text(content: Content) -> None:
    legend = ColourLegend(content)
    marked: dict[HtmlElement, str] = {}
    for element, style in content.with_style(_is_coloured).items():
        ink, paper = _own_colours(content, element, style)
        if not (ink or paper) or not _may_be_marked(element, style):
            continue
        is_in_text = _is_in_text(element, style)
        if legend.mentions(paper, True) or (
            is_in_text
            and colour_name(paper) == "yellow"
            and "background" in element.get("style", "")
        ):
            marked[element] = colour_name(paper)
        elif legend.mentions(ink, False):
            marked[element] = colour_name(ink)
        elif is_in_text and _is_bright_red(ink) and _is_plain(element, style):
            tree.wrap_contents(element, "strong")
    for span in content.with_style(lambda style: style.borders == 1):
        if span.tag == "span" and legend.has(_UNDERLINE):
            tree.wrap_contents(span, "u")
    # With several colours on a page, each mark also says which it was.
    is_named = len(set(marked.values())) > 1
    for element, name in marked.items():
        for holder in innermost_blocks(element) or [element]:
            tree.wrap_contents(holder, "mark")
            if is_named and name not in tree.text_of(holder).lower():
                holder.append(tree.new("span", colour_label(content, name)))


def mark_coloured_code(content: Content) -> None:
    """A listing's line is highlighted if the text points to a part of it."""
    legend = ColourLegend(content)
    for part, style in styles_in_listings(content.root).items():
        if part.tag in ("span", "font", "u") and (
            legend.mentions(style.colour, False)
            or (style.underlined and legend.has(_UNDERLINE))
        ):
            part.tag = "mark"


def _is_plain(element: HtmlElement, style: Style) -> bool:
    """Whether it holds words that nothing else sets apart."""
    return any(map(str.isalnum, tree.text_of(element))) and not (
        style.bold or tree.holds(element, "strong", "b", *_CODE)
    )


def _is_coloured(style: Style) -> bool:
    return bool(colour_name(style.colour) or colour_name(style.background))


def _own_colours(
    content: Content, element: HtmlElement, style: Style
) -> tuple[str, str]:
    """The colours of the text and the background that start at an element."""
    outer = filter(None, map(content.styles.get, element.iterancestors()))
    name = colour_name(style.colour)
    is_new = name not in ("", colour_name(next(outer, Style()).colour))
    paper = "" if element.tag in BLOCKS else style.background
    return style.colour if is_new else "", paper


def _may_be_marked(element: HtmlElement, style: Style) -> bool:
    """Whether an element's colour may have a meaning.

    Links, headings and code get their colours from the theme. There a colour
    counts only if the author wrote it into the tag.
    """
    if style.hidden or style.is_lifted or tree.holds(element, "pre", "table"):
        return False
    if element.tag in (*_NO_PLACE, "a") or tree.holds(element, *HEADINGS):
        return False
    if element.tag == "font" or "color" in element.get("style", ""):
        is_set_apart = tree.is_inside(element, "pre", "mark", MATH)
        return not is_set_apart and bool(tree.text_of(element))
    return (
        bool(element.keys())
        and not (style.clickable or style.monospace)
        and not tree.is_inside(element, *_NO_PLACE)
        and bool(element.xpath(_UNLINKED_TEXT))
    )


def _is_in_text(element: HtmlElement, style: Style) -> bool:
    """Whether an author picked out these words, and not the theme."""
    if style.monospace or tree.is_inside(element, *_NO_PLACE):
        return False
    if not element.xpath(_UNLINKED_TEXT):
        return False
    if element.tag == "font" or "color" in element.get("style", ""):
        return element.tag not in BLOCKS
    return element.tag not in BLOCKS and has_own_text(tree.parent(element))


def _is_bright_red(colour: str) -> bool:
    red, *others = bytes.fromhex(colour[1:] or "000000")
    return red >= 0xB0 and max(others) <= 0x44


def colour_label(content: Content, name: str) -> str:
    word = label(name, content.language)
    return label(" ({name})", content.language, name=word)
