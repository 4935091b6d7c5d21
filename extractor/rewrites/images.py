"""Turns each picture into an `<img>` with its best source, and drops icons."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.selecting import outermost
from extractor.rewrites import svg
from extractor.rewrites.links import line_of_links

_LAZY = (
    *("data-src", "data-original", "data-lazy-src", "data-actualsrc"),
    *("data-lazy", "data-echo", "data-lazyload", "data-original-src"),
)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,|\s+([\d.]*)[^,]*,?|$)")
_PIXELS = re.compile(r"\s*(\d+(?:\.\d+)?)(px|pt|r?em|ex)?\s*")
_ICON_CLASS = re.compile(r"icon|emoji|lucide|feather|\bfa-", re.IGNORECASE)
_ICON_PIXELS = 32
# A drawing without text and of unknown size is an icon up to this many shapes.
_ICON_SHAPES = 5


def rewrite_images(content: Content) -> None:
    for fallback in content.with_tag("noscript"):
        _use_fallback(fallback)
    for image in content.with_tag("img"):
        _rewrite_image(content, image)
    for regions in content.with_tag("map"):
        _list_regions(regions)
    for diagram in diagrams_in(content.root):
        src = svg.as_data_uri(diagram)
        alt = diagram.get("aria-label") or diagram.findtext("title") or ""
        content.replace(diagram, "span")
        diagram.append(tree.new("img", src=src, alt=alt))
    # The drawings that are left are icons.
    content.discard(*outermost(content.with_tag("svg")))


def diagrams_in(root: HtmlElement) -> list[HtmlElement]:
    """The inline SVG drawings that are not icons."""
    drawings = outermost(list(root.iterdescendants("svg")))
    return [drawing for drawing in drawings if not is_icon(drawing)]


def _use_fallback(fallback: HtmlElement) -> None:
    """Uses the image in a `<noscript>`, unless the one beside it will do."""
    image = tree.only_child(fallback)
    if not tree.has_tag(image, "img"):
        return
    for beside in (fallback.getprevious(), fallback.getnext()):
        for twin in () if beside is None else beside.iter("img"):
            source = _best_source(twin)
            if source.startswith("data:") or not source:
                twin.set("src", _best_source(image))
                return
            if source != twin.get("src") or source == _best_source(image):
                return
    # A tracker's pixel has a query and no description.
    if image.get("alt") or "?" not in image.get("src", ""):
        fallback.tag = "span"


def _rewrite_image(content: Content, image: HtmlElement) -> None:
    alt, src = image.get("alt", ""), _best_source(image)
    if tree.has_class(image, "emoji", "twemoji", "emojione", "gemoji"):
        tree.empty(image, "span", alt)
        return
    sizes = _sizes(image.get("width"), image.get("height"))
    is_spacer = any(size <= 1 for size in sizes) and not alt.strip()
    if is_spacer or (src.startswith("data:") and _is_small(sizes)):
        cell = tree.parent(image, "td")
        if cell.tag == "td" and not tree.text_of(cell):
            alt = alt.strip() or image.get("title", "")
        tree.empty(image, "span", alt)
        return
    image.set("src", svg.without_scripts(src))
    # Sphinx gives an image without a description its path as one.
    name = unquote(src.rpartition("/")[2])
    if "." in name and unquote(alt.rpartition("/")[2]) == name:
        image.set("alt", "")


def file_stem(address: str) -> str:
    """The name of a picture's file, which often says what it shows."""
    name = unquote(address.partition("?")[0].rpartition("/")[2])
    return "" if address.startswith("data:") else name.partition(".")[0]


def _list_regions(regions: HtmlElement) -> None:
    """Add a line after an image map, with the links of its regions."""
    labels = {
        href: label
        for area in regions.iter("area")
        if (href := area.get("href"))
        and (label := (area.get("alt") or area.get("title", "")).strip())
    }
    if labels:
        links = (tree.new("a", text, href=to) for to, text in labels.items())
        regions.append(line_of_links(links))


def _best_source(image: HtmlElement) -> str:
    for attribute in _LAZY:
        if lazy := image.get(attribute, "").strip():
            return lazy
    src = image.get("src", "").strip()
    if src and not src.startswith("data:") and not image.get("data-srcset"):
        return src
    parent = tree.parent(image)
    others = parent.iter("source") if parent.tag == "picture" else ()
    for source in (image, *others):
        offered = tree.attribute(source, "data-srcset", "srcset")
        if candidates := _CANDIDATE.findall(offered):
            largest = max(candidates, key=lambda c: sum(_sizes(c[1])) or 1)
            return str(largest[0])
    return src


def _sizes(*lengths: str | None) -> list[float]:
    """The lengths in pixels, without those that are missing or relative."""
    return [
        float(match[1]) * (16 if match[2] in ("em", "rem", "ex") else 1)
        for length in lengths
        if (match := _PIXELS.fullmatch(length or ""))
    ]


def _is_small(sizes: list[float]) -> bool:
    return bool(sizes) and max(sizes) <= _ICON_PIXELS


def is_icon(drawing: HtmlElement) -> bool:
    sizes = _sizes(drawing.get("width"), drawing.get("height"))
    if (
        _is_small(sizes)
        or tree.is_inside(drawing, "button")
        or re.search(r"display:\s*none", drawing.get("style", ""))
        or all(child.tag in ("defs", "symbol", "title") for child in drawing)
    ):
        return True
    if tree.holds(drawing, "text", "foreignObject", "image"):
        return False
    names = f"{drawing.get('class')} {tree.parent(drawing).get('class')}"
    if drawing.get("aria-hidden") == "true" or _ICON_CLASS.search(names):
        return True
    if any(sizes):
        return False
    if _is_small(_sizes(*drawing.get("viewBox", "").split()[2:])):
        return True
    if drawing.get("role") == "img" or tree.is_inside(drawing, "figure"):
        return False
    return len(list(drawing.iter())) <= _ICON_SHAPES
