"""Turns each picture into an `<img>` with its best source, and drops icons."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.selecting import outermost
from extractor.rewrites import svg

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
        _embed(content, diagram, svg.as_file(diagram))
    icons = outermost(content.with_tag("svg"))
    content.discard(*icons)


def diagrams_in(root: HtmlElement) -> list[HtmlElement]:
    """The inline SVG drawings that are not icons."""
    return [
        drawing
        for drawing in root.iterdescendants("svg")
        if not tree.is_inside(drawing, "svg") and not is_icon(drawing)
    ]


def _use_fallback(fallback: HtmlElement) -> None:
    """The image for readers without scripts, unless its twin names it too."""
    image = tree.only_child(fallback)
    if image is None or image.tag != "img":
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
    sizes = [_pixels(image.get(side)) for side in ("width", "height")]
    is_spacer = any(size is not None and size <= 1 for size in sizes)
    is_icon = src.startswith("data:") and _is_small(sizes)
    if is_icon or (is_spacer and not alt.strip()):
        cell = next(image.iterancestors("td"), None)
        if cell is not None and not tree.text_of(cell):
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
    if address.startswith("data:"):
        return ""
    return unquote(address.partition("?")[0].rpartition("/")[2]).partition(
        "."
    )[0]


def _list_regions(regions: HtmlElement) -> None:
    """Add a line after an image map, with the links of its regions."""
    labels = {
        href: label
        for area in regions.iter("area")
        if (href := area.get("href"))
        and (label := (area.get("alt") or area.get("title", "")).strip())
    }
    if labels:
        regions.append(line := tree.new("p", "→ "))
        for href, label in labels.items():
            line.append(link := tree.new("a", label, href=href))
            link.tail = ", "
        link.tail = None


def _best_source(image: HtmlElement) -> str:
    for attribute in _LAZY:
        if lazy := image.get(attribute, "").strip():
            return lazy
    src = image.get("src", "").strip()
    if src and not src.startswith("data:") and not image.get("data-srcset"):
        return src
    sources = [image]
    parent = image.getparent()
    if parent is not None and parent.tag == "picture":
        sources += parent.iter("source")
    for source in sources:
        offered = source.get("data-srcset") or source.get("srcset") or ""
        if candidates := _CANDIDATE.findall(offered):
            return str(max(candidates, key=lambda c: _pixels(c[1]) or 1)[0])
    return src


def _pixels(length: str | None) -> float | None:
    match = _PIXELS.fullmatch(length or "")
    if not match:
        return None
    return float(match[1]) * (16 if match[2] in ("em", "rem", "ex") else 1)


def _is_small(sizes: list[float | None]) -> bool:
    known = [size for size in sizes if size is not None]
    return bool(known) and max(known) <= _ICON_PIXELS


def is_icon(drawing: HtmlElement) -> bool:
    sizes = [_pixels(drawing.get(side)) for side in ("width", "height")]
    if _is_small(sizes) or tree.is_inside(drawing, "button"):
        return True
    if re.search(r"display:\s*none", drawing.get("style", "")):
        return True
    if all(child.tag in ("defs", "symbol", "title") for child in drawing):
        return True
    if tree.holds(drawing, "text", "foreignObject", "image"):
        return False
    parent = drawing.getparent()
    names = [e.get("class", "") for e in (drawing, parent) if e is not None]
    if drawing.get("aria-hidden") == "true" or any(
        map(_ICON_CLASS.search, names)
    ):
        return True
    if any(sizes):
        return False
    box = drawing.get("viewBox", "").split()
    if _is_small([_pixels(side) for side in box[2:]]):
        return True
    is_figure = drawing.get("role") == "img" or tree.is_inside(
        drawing, "figure"
    )
    return not is_figure and len(list(drawing.iter())) <= _ICON_SHAPES


def _embed(content: Content, drawing: HtmlElement, file: bytes) -> None:
    alt = drawing.get("aria-label") or drawing.findtext("title") or ""
    content.replace(drawing, "span")
    src = svg.as_data_uri(file)
    drawing.append(tree.new("img", src=src, alt=alt))
