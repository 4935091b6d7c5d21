"""Gives each element its style, for one set of sheets.

Elements that have the same names and ancestors look the same, on every page
with these sheets. So the styles are kept in a tree of such paths, and nearly
every element costs one look-up.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from extractor.dom.style import MEDIUM, PLAIN, Style, Styles
from extractor.styles.properties import (
    FONT_SIZES,
    computed,
    longhands,
)
from extractor.styles.selectors import names_of, specificity
from extractor.styles.sheets import Sheet, StyleRule, read_attribute

# Nothing inside these is read by its look. A menu may be most of a page.
OPAQUE = frozenset({"head", "nav", "pre", "svg", "math", "select", "template"})
_MOST_PATHS = 20_000
_VARIABLE = re.compile(r"var\( ?(--[\w-]+) ?(?:,((?:[^()]|\([^()]*\))*))?\)")
_VARIABLE_DEPTH = 4
_LONGEST_VALUE = 1000
_FONT_SIZE = re.compile(r"\s*([+-]?)(\d)")


@dataclass
class _Path:
    style: Style
    rem: float = MEDIUM
    children: dict[tuple[object, ...], "_Choice"] = field(default_factory=dict)


@dataclass
class _Choice:
    """The `rules` that the names allow. Each element is put to `tests`."""

    rules: list[StyleRule]
    tests: list[StyleRule]
    outcomes: dict[tuple[bool, ...], _Path] = field(default_factory=dict)


class Cascade:
    """Computes the style of elements from one list of style sheets."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        """The first of `sheets` is the browser's own."""
        self._sheets = sheets
        self._ids = set().union(*(sheet.ids for sheet in sheets))
        self._variables = {
            name: value
            for sheet in sheets
            for name, value in sheet.variables.items()
        }
        self._top, self._paths = _Path(PLAIN), 0

    def styles(self, roots: Sequence[HtmlElement]) -> Styles:
        """Of `roots`, as if nothing were around them, and of all inside."""
        if self._paths > _MOST_PATHS:
            self._top, self._paths = _Path(PLAIN), 0
        styles, ids = Styles(), self._ids
        pending = [(root, self._top) for root in reversed(roots)]
        while pending:
            element, parent = pending.pop()
            tag, get = element.tag, element.get
            name = get("id")
            own = _font_style(element) if tag == "font" else get("style")
            key = (
                tag,
                get("class"),
                own,
                name if name in ids else None,
                *element.keys(),
            )
            choice = parent.children.get(key)
            if choice is None:
                choice = parent.children[key] = self._choice(element)
            outcome = (
                tuple([r.selector.matches(element) for r in choice.tests])
                if choice.tests
                else ()
            )
            path = choice.outcomes.get(outcome)
            if path is None:
                path = self._path(str(tag), own, choice, outcome, parent)
                choice.outcomes[outcome] = path
            styles[element] = path.style
            if len(element) and tag not in OPAQUE:
                pending += [(child, path) for child in reversed(element)]
        return styles

    def _choice(self, element: HtmlElement) -> _Choice:
        keys = ("", *names_of(element))
        ranked = sorted(
            (at > 0, not r.is_layered, specificity(r.selector), at, r.order, r)
            for at, sheet in enumerate(self._sheets)
            for key in keys
            for r in sheet.rules.get(key, ())
            if r.selector.matches(element, by_names=True)
        )
        rules = [each[-1] for each in ranked]
        return _Choice(
            rules, [r for r in rules if not r.selector.asks_names_only]
        )

    def _path(
        self,
        tag: str,
        attribute: str | None,
        choice: _Choice,
        outcome: tuple[bool, ...],
        parent: _Path,
    ) -> _Path:
        self._paths += 1
        failed = [
            rule
            for rule, passed in zip(choice.tests, outcome, strict=True)
            if not passed
        ]
        declarations = [
            each._replace(name=rule.selector.part or each.name)
            for rule in choice.rules
            if rule not in failed
            for each in rule.declarations
            if bool(rule.selector.part) == (each.name == "content")
        ]
        declarations += read_attribute(attribute or "")
        values: dict[str, str] = {}
        for name, value, _ in sorted(declarations, key=lambda d: d.important):
            values |= longhands(name, self._filled(value))
        style = computed(tag, values, parent.style, parent.rem)
        return _Path(style, style.size if tag == "html" else parent.rem)

    def _filled(self, value: str) -> str:
        """An unknown variable stays, as its name may well say `mono`."""
        for _ in range(_VARIABLE_DEPTH):
            if "var(" in value:
                value = _VARIABLE.sub(
                    lambda v: self._variables.get(v[1], v[2] or v[0]).strip(),
                    value,
                )[:_LONGEST_VALUE]
        return value


def _font_style(font: HtmlElement) -> str:
    """What the attributes of a `<font>` say, as CSS."""
    style = font.get("style", "")
    if face := font.get("face"):
        style = f"font-family:{face};{style}"
    if size := _FONT_SIZE.match(font.get("size", "")):
        number = int(size[1] + size[2]) + (3 if size[1] else 0)
        style = f"font-size:{FONT_SIZES[min(max(number, 1), 7) - 1]};{style}"
    return style
