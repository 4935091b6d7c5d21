"""Computes an element's `Style` from the declarations that apply to it."""

import re
from functools import lru_cache

from extractor.dom.style import MEDIUM, PseudoElement, Style
from extractor.styles.values import address_in, colour, pixels

# Ours, for a rule that stands under a media query.
VARIES = "-varies"

_ALIASES = {
    "margin-inline-start": "margin-left",
    "margin-inline-end": "margin-right",
    "padding-inline-start": "padding-left",
    "padding-inline-end": "padding-right",
    "text-decoration-line": "text-decoration",
    "flex-flow": "flex-direction",
    "page-break-after": "break-after",
    "font-variant-position": "vertical-align",
    "min-height": "height",
    "max-width": "width",
}
_BORDERS = tuple(f"border-{s}" for s in ("top", "right", "bottom", "left"))
_COUNTERS = ("counter-reset", "counter-increment", "counter-set")
# The names and the strings in these properties keep their letter case.
AS_WRITTEN = frozenset({"content", *_COUNTERS})
# What a saved drawing needs from the page's style sheets.
_PAINT = (
    *("fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"),
    *("opacity", "stop-color", "marker-start", "marker-end", "text-anchor"),
    *("dominant-baseline", "font-size", "font-weight", "font-family", "color"),
)
_NO_BORDER = re.compile(r"(^| )(none|hidden|transparent|0[a-z]*)( |$)")
_LINE = re.compile("solid|dashed|dotted|double|groove|ridge|inset|outset")
PROPERTIES = frozenset(
    {"font", "font-size", "font-weight", "font-style", "font-family"}
    | {"position", "top", "bottom"}
    | {"display", "visibility", "float", "white-space", "vertical-align"}
    | {"margin", "padding", "text-indent", "cursor", "content", "mso-list"}
    | {"list-style", "list-style-type"}
    | {"all", "background", "background-image", "background-color"}
    | {"background-position", "background-repeat", "background-size"}
    | {"border", "border-style", "aspect-ratio", "padding-top"}
    | {"padding-bottom", "list-style-image"}
    | {*_ALIASES, *_ALIASES.values(), *_BORDERS, *_COUNTERS, *_PAINT}
)
_SIZES = {
    "xx-small": 9,
    "x-small": 10,
    "small": 13,
    "medium": MEDIUM,
    "large": 18,
    "x-large": 24,
    "xx-large": 32,
    "xxx-large": 48,
}
FONT_SIZES = tuple(_SIZES)[1:]
_RELATIVE_SIZES = {"larger": "120%", "smaller": "83%"}
_WEIGHTS = {"normal": 400, "initial": 400, "lighter": 400}
_WEIGHTS |= {"bold": 700, "bolder": 700}
_FONT = re.compile(
    r"(?P<look>(?:\S+ )*?)(?P<size>[\d.]+[a-z%]+|(?:x+-)?(?:small|large)\w*"
    r"|medium)(?: ?/ ?\S+)? (?P<family>.+)"
)
_MONOSPACE = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|\bcode\b"
)
_PROPORTIONAL = re.compile(r"serif *(,|$)")
_SYMBOLS = re.compile(
    r"\W*(symbol|wingdings(?: ?[23])?|webdings|(?:itc )?(?:zapf ?)?dingbats)"
    r"(?: ?mt)?\W*?(?:,|$)"
)
_ICON_FONT = re.compile("icon|material|awesome|ligature", re.IGNORECASE)
_INHERITS = ("inherit", "unset")
_SHIFTS = {"super": "sup", "sub": "sub"}
# How far off the line an index stands, as a share of the type around it.
_LEAST_OFFSET, _MOST_OFFSET = 0.15, 0.8
_SMALLER = 0.85
_LARGE = 800
_SHIFTED_PICTURE = re.compile(r"(^| )-[\d.]*[1-9]")
_WORD_LIST = re.compile(r"level\d|ignore")


@lru_cache(maxsize=4096)
def longhands(name: str, value: str) -> dict[str, str]:
    if name in ("margin", "padding"):
        sides = re.findall(r"[^\s(]+(?:\(.*?\)+)?", value) or ["0"]
        right = sides[min(len(sides) - 1, 1)]
        left = sides[3] if len(sides) > 3 else right
        return {f"{name}-left": left, f"{name}-right": right}
    if name == "all":
        return dict.fromkeys(PROPERTIES, value)
    if name in ("border", "border-style"):
        return dict.fromkeys(_BORDERS, value)
    if name == "background":
        parts = ("image", "color", "position", "repeat", "size")
        return {f"{name}-{part}": value for part in parts}
    if name == "list-style":
        return {"list-style-type": value, "list-style-image": value}
    if name != "font":
        return {_ALIASES.get(name, name): value}
    names = ("font-size", "font-weight", "font-style", "font-family")
    if not (font := _FONT.fullmatch(value)):
        return dict.fromkeys(names, value) if value.isalpha() else {}
    look = font["look"].split()
    weight = next((w for w in look if w.isdecimal() or "bold" in w), "normal")
    slant = "italic" if {"italic", "oblique"} & set(look) else "normal"
    values = (font["size"], weight, slant, font["family"])
    return dict(zip(names, values, strict=True))


def computed(
    tag: str, declared: dict[str, str], parent: Style, rem: float
) -> Style:
    values = {n: v for n, v in declared.items() if v not in _INHERITS}
    size = _size(values.get("font-size", ""), parent.size, rem)

    def length(name: str, default: float = 0) -> float:
        if (value := values.get(name)) is None:
            return default
        return 0 if "%" in value else pixels(value, size, rem) or 0

    margins = length("margin-left"), length("margin-right")
    padding = length("padding-left"), length("padding-right")
    display = values.get("display", "inline").replace("initial", "inline")
    slant = values.get("font-style")
    family, cursor = values.get("font-family"), values.get("cursor")
    word_list = _WORD_LIST.search(values.get("mso-list", ""))
    is_inline = display.startswith("inline")
    shift = _SHIFTS.get(values.get("vertical-align", ""), "")
    offset = _offset(values, size, parent.size, rem) if is_inline else ""
    decoration = values.get("text-decoration", "")
    symbols = _SYMBOLS.match((family or "").lower())
    is_own_picture = "url(" in values.get("content", "")
    picture = values.get("content" if is_own_picture else "background-image")
    return Style(
        tag=tag,
        size=size,
        weight=_weight(values.get("font-weight", ""), parent.weight),
        italic=slant.startswith(("ital", "obl")) if slant else parent.italic,
        struck=parent.struck or "line-through" in decoration,
        underlined=parent.underlined or "underline" in decoration,
        colour=colour(values["color"]) if "color" in values else parent.colour,
        monospace=_is_monospace(family) if family else parent.monospace,
        symbols=(symbols[1] if symbols else "") if family else parent.symbols,
        white_space=values.get("white-space", parent.white_space),
        clickable=cursor == "pointer" if cursor else parent.clickable,
        indent=parent.indent + (0 if is_inline else margins[0] + padding[0]),
        first_line=length("text-indent", parent.first_line),
        display=display,
        hidden=display == "none" or values.get("visibility") == "hidden",
        varies=VARIES in values,
        flow=_flow(display, values.get("flex-direction", "")),
        floats_right=values.get("float") in ("right", "inline-end"),
        is_lifted=values.get("position") == "absolute",
        is_pinned=values.get("position") in ("fixed", "sticky"),
        shift=shift or offset,
        is_offset=bool(offset and not shift),
        margins=margins,
        padding=padding,
        background=_background(values.get("background-color", "")),
        borders=sum(_is_drawn(values.get(side, "")) for side in _BORDERS),
        picture=address_in(picture or ""),
        is_tiled=_is_tiled(values),
        box=_box(values, size, rem),
        counters=_counters(values, ""),
        before=_pseudo_element(values, "::before"),
        after=_pseudo_element(values, "::after"),
        paint=tuple((name, values[name]) for name in _PAINT if name in values),
        list_marker=values.get("list-style-type", parent.list_marker),
        keeps_with_next=values.get("break-after") == "avoid",
        word_list=word_list[0] if word_list else "",
    )


def _is_tiled(values: dict[str, str]) -> bool:
    """Whether the background is a repeated strip, or a cut from a sprite."""
    return "repeat-" in values.get("background-repeat", "") or bool(
        _SHIFTED_PICTURE.search(values.get("background-position", ""))
    )


def _box(
    values: dict[str, str], size: float, rem: float
) -> tuple[float, float]:
    """A width or a height that depends on the layout is taken to be large."""
    width = values.get("width", "100%")
    wide = pixels(width, _LARGE if "%" in width else size, rem) or _LARGE
    high = pixels(values.get("height", ""), size, rem) or 0
    paddings = values.get("padding-top", "") + values.get("padding-bottom", "")
    keeps_shape = "%" in paddings or "/" in values.get("aspect-ratio", "")
    return wide, high or (wide / 2 if keeps_shape else 0)


def _counters(values: dict[str, str], part: str) -> tuple[str, ...]:
    changes = tuple(values.get(part + name, "") for name in _COUNTERS)
    return changes if any(changes) else ()


def _pseudo_element(values: dict[str, str], part: str) -> PseudoElement | None:
    """What a `::before` or an `::after` writes."""
    content = values.get(part + "content", "none")
    if content.isalpha() or values.get(part + "display") == "none":
        return None
    is_hidden = (
        values.get(part + "visibility") == "hidden"
        or values.get(part + "opacity") == "0"
        or _ICON_FONT.search(values.get(part + "font-family", ""))
    )
    return PseudoElement(
        '""' if is_hidden else content,
        _counters(values, part),
        values.get(part + "display") == "block",
        address_in(content)
        or address_in(values.get(part + "background-image", "")),
    )


def _offset(
    values: dict[str, str], size: float, around: float, rem: float
) -> str:
    """Small type that is moved off the line, as "sup" or "sub"."""
    if size > _SMALLER * around:
        return ""
    align = values.get("vertical-align", "")
    if align in ("top", "text-top"):
        return "sup"
    rise = pixels(align, size, rem) or 0
    if values.get("position") == "relative":
        rise -= pixels(values.get("top", ""), size, rem) or 0
        rise += pixels(values.get("bottom", ""), size, rem) or 0
    if _LEAST_OFFSET <= abs(rise) / around <= _MOST_OFFSET:
        return "sup" if rise > 0 else "sub"
    return ""


def _size(value: str, inherited: float, rem: float) -> float:
    # A size that grows with the window is at its largest on a desktop.
    if value.startswith("clamp("):
        value = value.rpartition(",")[2].strip(" )")
    value = _RELATIVE_SIZES.get(value, value)
    size = _SIZES.get(value) or pixels(value, inherited, rem)
    return round(size, 2) if size and size > 0 else inherited


def _is_monospace(families: str) -> bool:
    """The fonts that follow a proportional one only fill its gaps."""
    families = families.lower()
    found = _MONOSPACE.search(families)
    return bool(found and not _PROPORTIONAL.search(families[: found.start()]))


def _weight(value: str, inherited: int) -> int:
    if value.isdecimal():
        return int(value[:4])
    return _WEIGHTS.get(value, inherited)


def _background(value: str) -> str:
    """Hatching looks grey from afar."""
    return "#cccccc" if "repeating-" in value else colour(value)


def _is_drawn(border: str) -> bool:
    return bool(_LINE.search(border)) and not _NO_BORDER.search(border)


def _flow(display: str, direction: str) -> str:
    if "flex" in display:
        return "column" if "column" in direction else "row"
    return "row" if "grid" in display else ""
