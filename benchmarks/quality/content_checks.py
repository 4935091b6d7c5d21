"""Whether a page's text, code and structure are in its Markdown."""

import copy
import re
from collections.abc import Iterator

import lxml.html
from lxml.html import HtmlElement

from benchmarks.quality.source import Check, phrases
from benchmarks.quality.vault import (
    HEADINGS,
    letters,
)

LAYOUT_ROWS = """.highlighttable tr, .hlist tr, .footnote tr, .field-list tr,
    .admonitionblock > table tr, .colist tr, .memname tr, .citation tr,
    .calloutlist tr"""
# GFM numbers footnotes anew.
CELL_TEXT = ".//text()[not(ancestor::a[contains(@class, 'footnote')])]"
NO_LANGUAGE = {
    "default",
    "none",
    "text",
    "plaintext",
    "txt",
    "fallback",
    "guess",
}
LANGUAGE = (
    r"(?:\b(?:highlight|language|lang)-"
    r"|sourceCode (?!sourceCode|cell-code)|\bbrush: )(\S+)"
)
CODE_LINES = "div.ec-line, div.code-attribute, span.line"
CALLOUTS = """div.admonition, .admonitionblock, div.custom-block:not(.details),
    div.callout, div.alert, .starlight-aside, .nextra-callout, div.warning,
    div.note, .confluence-information-macro, div.NOTE, div.TIP, div.WARNING"""
CALLOUT_BODIES = """td.content, .callout-body, .admonition-body,
    .confluence-information-macro-body"""
NO_NUMBERS = r"^[aAiI]\b|alpha|roman|breadcrumb|list-style(-type)?: *none"
GRID_WIDTH = {"two": 2, "three": 3, "four": 4}


def check_text(
    source: HtmlElement, around: set[str], mirror: HtmlElement
) -> Check:
    for br in mirror.xpath(".//br[not(ancestor::pre)]"):
        br.tail = " " + (br.tail or "")
    want, got = source.text_content(), mirror.text_content()
    wanted, kept = letters(want).lower(), letters(got).lower()
    # TeX that has been through the browser's MathML gains \limits.
    plain = letters(got.replace("\\limits", "")).lower()
    # A typed "1." may have become a list's own number.
    numbered = letters(with_numbers(mirror).text_content()).lower()
    spellings = f"{kept} {plain} {numbered}"
    lost = [text for text in set(phrases(source, 3)) if text not in spellings]
    enough = len(kept) >= 0.95 * len(wanted) - 20
    yield "text kept", enough and not lost, " ".join(lost) or "too short"

    # A heading and the words before it may spell a sidebar entry by chance.
    parted = copy.deepcopy(mirror)
    for heading in parted.iter(*HEADINGS):
        heading.text = "ǂ" + (heading.text or "")
    shown = letters(parted.text_content()).lower()
    leaked = [text for text in around if text in shown]
    repeats = source.xpath("count(.//*[@rowspan or @colspan])")
    allowed = len(wanted) + int(source.get("spare", "0"))
    bloated = len(kept) > (3 if repeats else 1.5) * allowed + 200
    by_chance = len(leaked) < 2 and all(len(text) < 15 for text in leaked)
    yield "no chrome", by_chance and not bloated, " ".join(
        leaked
    ) or "too long"

    stray = [
        mark
        for mark in ("**", "](", "```", "\\")
        if mark in got and mark not in want
    ]
    stray += sorted(
        {f"<{element.tag!s}>" for element in mirror.iter("div", "span")}
    )
    yield "clean markup", not stray, " ".join(stray)


def code_text(pre: HtmlElement) -> str:
    pre = copy.deepcopy(pre)
    for br in pre.iter("br"):
        br.tail = "\n" + (br.tail or "")
    for line in pre.cssselect(CODE_LINES):
        if "\n" not in line.text_content()[-1:] + (line.tail or "")[:1]:
            line.tail = "\n" + (line.tail or "")
    lines = (
        pre.text_content()
        .replace("\xa0", " ")
        .replace("\u200b", "")
        .split("\n")
    )
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def check_code(source: HtmlElement, mirror: HtmlElement) -> Check:
    def spellings(listings: list[HtmlElement]) -> set[str]:
        """A mirror may keep a listing's numbered remarks, as "(1)"."""
        codes = {code_text(pre) for pre in listings}
        return codes | {
            re.sub(r"(?m) *(?<!\w)(\(\d+\) *)+$", "", code) for code in codes
        }

    blocks = spellings(mirror.xpath(".//pre"))
    tagged = mirror.xpath(
        ".//pre[@lang or code[contains(@class, 'language-')]]"
    )
    with_language = spellings(tagged)
    for pre in source.xpath(".//pre[not(ancestor::pre)][not(.//table)]"):
        if not (code := code_text(pre)):
            continue
        yield "code exact", code in blocks, code
        classes = " ".join(
            pre.xpath("../../@class | ../@class | @class | code/@class")
        )
        named = pre.xpath(
            "@data-language | code/@data-language | code/@data-lang"
        )
        language = re.search(
            LANGUAGE, classes + "".join(f" lang-{x}" for x in named)
        )
        if language and language[1] not in NO_LANGUAGE:
            yield "code language", code in with_language, code


def rows_of(source: HtmlElement) -> Iterator[list[HtmlElement]]:
    layout = set(source.cssselect(LAYOUT_ROWS))
    yield from (
        row.xpath("td | th") for row in source.iter("tr") if row not in layout
    )
    # Javadoc 17 draws its tables as grids of divs.
    for grid in source.cssselect("div.summary-table"):
        if named := re.search(
            r"(two|three|four)-column", grid.get("class", "")
        ):
            width = GRID_WIDTH[named[1]]
            yield from (
                grid[at : at + width] for at in range(0, len(grid), width)
            )


def in_order(pieces: list[str], text: str) -> bool:
    """Whether the text has every piece, whatever stands between them."""
    at = 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


def check_structure(source: HtmlElement, mirror: HtmlElement) -> Check:
    def texts(*tags: str) -> list[str]:
        return [
            letters(element.text_content()) for element in mirror.iter(*tags)
        ]

    rows, headings, quotes = texts("tr"), texts(*HEADINGS), texts("blockquote")
    whole_rows = set(rows)
    for row in rows_of(source):
        cells = [
            text for cell in row if (text := letters(cell.text_content()))
        ]
        if len(cells) > 1:
            pieces = [
                letters(text) for cell in row for text in cell.xpath(CELL_TEXT)
            ]
            kept = "".join(cells) in whole_rows or any(
                all(cell in text for cell in cells) or in_order(pieces, text)
                for text in rows
            )
            yield "table rows", kept, " | ".join(cells)
    for heading in source.iter(*HEADINGS):
        if text := letters(heading.text_content()):
            yield "headings", any(text in other for other in headings), text
    for box in source.cssselect(CALLOUTS):
        parts = box.cssselect(CALLOUT_BODIES) or [
            part
            for part in box.iterchildren("p", "div", "ul", "ol")
            if not re.search("title|head", part.get("class", ""))
        ]
        text = letters(parts[0].text_content())[:30] if parts else ""
        if text and not box.xpath("ancestor::td"):
            yield "callouts", any(text in quote for quote in quotes), text


def with_numbers(root: HtmlElement) -> HtmlElement:
    """A copy in which each item of a numbered list begins with its number."""
    root = copy.deepcopy(root)
    for ol in root.xpath(".//ol[not(ancestor::pre)]"):
        if not re.search(
            NO_NUMBERS, " ".join(ol.xpath("@type | @class | @style"))
        ):
            number = int(ol.get("start") or 1) - 1
            for item in ol.findall("li"):
                number = int(item.get("value") or number + 1)
                mark = lxml.html.Element("item-number")
                mark.text, mark.tail, item.text = str(number), item.text, None
                item.insert(0, mark)
    return root


def check_numbers(source: HtmlElement, mirror: HtmlElement) -> Check:
    """Each number, drawn or written out, stands before the same words."""
    kept = letters(with_numbers(mirror).text_content()).lower()
    for mark in with_numbers(source).iter("item-number"):
        after = "".join(mark.xpath("following::text()[normalize-space()][1]"))
        words, number = letters(after).lower()[:20], mark.text or "1"
        # A style sheet, which is not read here, may count in letters.
        labels = (number, chr(ord("a") + (int(number) - 1) % 26))
        found = any(label + words in kept for label in labels)
        yield "list numbers", found, f"{mark.text}. {after.strip()}"
