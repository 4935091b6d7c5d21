"""Works out the text that `::before` and `::after` write, with counters."""

import re
from functools import lru_cache
from typing import Any

import tinycss2
from lxml.html import HtmlElement

from extractor.dom.numbering import spell_number
from extractor.dom.parsing import safe_text
from extractor.dom.style import PseudoElement, Styles

_CHANGE = re.compile(r"([^\s\d-]\S*)(?:\s+(-?\d{1,9}))?")


class _Counters:
    """The CSS counters at one place in a page.

    A counter lasts until the end of its scope, which is the parent of the
    element that created it.
    """

    def __init__(self) -> None:
        self._nested: dict[str, list[tuple[HtmlElement | None, int]]] = {}

    def values(self, name: str, scope: HtmlElement | None) -> list[int]:
        """The values of the nested counters of this name, outermost first."""
        nested = self._nested.setdefault(name, [])
        around = () if scope is None else (scope, *scope.iterancestors())
        while nested and nested[-1][0] not in (None, *around):
            nested.pop()
        return [value for _, value in nested]

    def change(
        self, changes: tuple[str, ...], scope: HtmlElement | None
    ) -> None:
        for kind, text in zip(("reset", "add", "set"), changes, strict=False):
            for name, written in _CHANGE.findall(text):
                number = int(written or kind == "add")
                values, nested = self.values(name, scope), self._nested[name]
                if not values or (
                    kind == "reset" and nested[-1][0] is not scope
                ):
                    nested.append((scope, number))
                else:
                    number += values[-1] if kind == "add" else 0
                    nested[-1] = (nested[-1][0], number)


def generate_text(styles: Styles) -> None:
    """Fills `styles.generated`, while the page still has all its parts."""
    counters = _Counters()
    for element, style in styles.items():
        if style.counters and not style.hidden:
            counters.change(style.counters, element.getparent())
        if style.before or style.after:
            before = _text(style.before, element, counters)
            after = _text(style.after, element, counters)
            if before.strip() or after.strip():
                styles.generated[element] = (before, after)


def _text(
    pseudo: PseudoElement | None, element: HtmlElement, counters: _Counters
) -> str:
    if pseudo is None:
        return ""
    counters.change(pseudo.counters, element)
    pieces = []
    for function, words in _parse(pseudo.content):
        if not function:
            pieces.append(words[0])
        elif function == "attr":
            pieces.append(dict(element.items()).get(words[0].lower(), ""))
        elif values := counters.values(words[0], element):
            is_nested = function == "counters" and len(words) > 1
            style = "".join(words[1 + is_nested :])
            numbers = [spell_number(value, style) for value in values]
            pieces.append(words[1].join(numbers) if is_nested else numbers[-1])
        else:
            # A counter that we have not seen, such as a list's own.
            return ""
    return safe_text("".join(pieces))


@lru_cache(maxsize=1024)
def _parse(content: str) -> list[tuple[str, list[str]]]:
    """Each string, and each function with its arguments."""
    pieces = []
    tokens: list[Any] = tinycss2.parse_component_value_list(content)
    for token in tokens:
        if token == "/":
            # The text for screen readers follows.
            break
        if token.type == "string":
            pieces.append(("", [token.value]))
        elif getattr(token, "lower_name", "").startswith(("attr", "counter")):
            words = [
                each.value
                for each in token.arguments
                if each.type in ("ident", "string")
            ]
            pieces += [(token.lower_name, words)] * bool(words)
    return pieces
