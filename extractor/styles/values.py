"""CSS values and conditions, for a desktop window in a light theme."""

import math
import operator
import re
from functools import lru_cache

from tinycss2 import color4, parse_component_value_list
from tinycss2.serializer import serialize_url

from extractor.dom.style import MEDIUM
from utils.urls import resolve

_WINDOW = 1280
_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "pc": 16,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "vw": _WINDOW / 100,
}
_EMS = {"em": 1, "ex": 0.5, "ch": 0.5, "%": 0.01}
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}\.?\d*|\.\d+))([a-z%]*)")
_WIDTH = re.compile(
    r"(?:(?P<low>[\d.]+\w*)<=?)?(?P<bound>min-|max-)?(?:device-)?width"
    r"(?P<sign>:|[<>]=?)(?P<length>.+)"
)
_COMPARISONS = {
    "min-": operator.ge,
    ">=": operator.ge,
    ">": operator.gt,
    "max-": operator.le,
    "<=": operator.le,
    "<": operator.lt,
}
_FACTS = {
    *("all", "screen", "prefers-color-scheme:light"),
    *("orientation:landscape", "hover:hover", "pointer:fine"),
}
_FALSE = re.compile(
    r"[a-z]+|.*:(dark|portrait|none|coarse|active|reduce|more)"
)
_SUPPORTED = re.compile(
    r"\((display: ?(flex|grid|contents)|position: ?sticky|color:.*|--.*)\)"
)


def pixels(
    length: str, em: float = MEDIUM, rem: float = MEDIUM
) -> float | None:
    """A length in pixels, or None if it is a keyword or needs a layout."""
    found = _LENGTH.fullmatch(length)
    if not found:
        return None
    number, unit = float(found[1]), found[2]
    if unit == "rem":
        return number * rem
    if unit in _EMS:
        return number * _EMS[unit] * em
    return number * _PIXELS[unit] if unit in _PIXELS else None


@lru_cache(maxsize=1024)
def colour(value: str) -> str:
    """The first colour in a value, as it shows on white: "#rrggbb", or ""."""
    for token in parse_component_value_list(value):
        found = color4.parse_color(token)
        if isinstance(found, color4.Color) and found.alpha:
            is_finite = math.isfinite(sum(filter(None, found.coordinates)))
            if found.space not in ("srgb", "hsl", "hwb") or not is_finite:
                break
            shares = (
                1 - found.alpha * (1 - min(max(share or 0, 0), 1))
                for share in found.to("srgb").coordinates
            )
            return "#" + bytes(round(255 * each) for each in shares).hex()
    return ""


@lru_cache(maxsize=4096)
def address_in(value: str) -> str:
    """The first `url()` in a value, which may stand in an `image-set()`."""
    tokens = parse_component_value_list(value) if "(" in value else []
    for token in tokens:
        if token.type == "url":
            return str(token.value)
        for inner in getattr(token, "arguments", ()):
            if inner.type == "string" and "counter" not in token.lower_name:
                return str(inner.value)
            tokens.append(inner)
    return ""


def with_absolute_addresses(value: str, sheet_url: str) -> str:
    """An address in a style sheet is relative to the sheet, not the page."""
    address = address_in(value) if sheet_url else ""
    if not address or address.startswith(("#", "data:")):
        return value
    absolute = resolve(sheet_url, address) or ""
    return value.replace(address, serialize_url(absolute), 1)


def supports_holds(condition: str) -> bool | None:
    """None if we do not know whether a browser supports it."""
    negated = condition.removeprefix("not").strip()
    return negated == condition if _SUPPORTED.fullmatch(negated) else None


def media_holds(queries: str) -> bool | None:
    """None if the answer depends on a feature that we do not know."""
    if not queries.strip():
        return True
    answers = set(map(_query_holds, queries.lower().split(",")))
    return True if True in answers else None if None in answers else False


def _query_holds(query: str) -> bool | None:
    query = query.strip().removeprefix("only ")
    if query.startswith("not"):
        answer = _query_holds(query[3:])
        return None if answer is None else not answer
    terms = (re.sub(r"[\s()]", "", t) for t in re.split(r"\band\b", query))
    answers = set(map(_term_holds, terms))
    return False if False in answers else None if None in answers else True


def _term_holds(term: str) -> bool | None:
    if term in _FACTS or _FALSE.fullmatch(term):
        return term in _FACTS
    found = _WIDTH.fullmatch(term)
    if not found or (length := pixels(found["length"])) is None:
        return None
    compare = _COMPARISONS.get(found["bound"] or found["sign"], operator.eq)
    least = pixels(found["low"] or "0") or 0
    return least <= _WINDOW and bool(compare(_WINDOW, length))
