"""Gives each element its style, for one set of sheets.

Elements that have the same names and ancestors look the same, on every page
with these sheets. So the styles are kept in a tree of such paths, and nearly
every element costs one look-up.

A rule whose condition we cannot evaluate never adds a look. If it might
override another rule, the property goes back to the browser's default.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.css_selectors import Selector, names_of, specificity
from extractor.dom.style import MEDIUM, PLAIN, Style, Styles
from extractor.styles.attributes import HAS_STYLE_ATTRIBUTES, attribute_css
from extractor.styles.properties import VARIES, computed, longhands
from extractor.styles.sheets import Layer, Sheet, StyleRule, read_attribute
from extractor.styles.values import with_absolute_addresses

# Nothing inside these is read by its look. A menu may be most of a page.
OPAQUE = frozenset({"head", "nav", "pre", "svg", "math", "select", "template"})
_MOST_PATHS = 20_000
_VARIABLE = re.compile(r"var\( ?(--[\w-]+) ?(?:,((?:[^()]|\([^()]*\))*))?\)")
_VARIABLE_DEPTH = 6
_LONGEST_VALUE = 1000
# The sources of declarations, from the weakest to the strongest.
_BROWSER, _HTML_ATTRIBUTE, _SHEET, _STYLE_ATTRIBUTE = range(4)


class LinkedSheet(NamedTuple):
    """A style sheet as one page uses it. `url` is "" for a `<style>`."""

    sheet: Sheet
    url: str = ""
    layer: Layer = ()


class _RuleMatch(NamedTuple):
    """A rule that may apply to an element. Matches sort by their strength."""

    source: int
    layer: tuple[float, ...]
    specificity: tuple[int, ...]
    sheet: int
    order: int
    rule: StyleRule


class _AppliedValue(NamedTuple):
    """A declaration that applies to an element, or that may apply."""

    strength: tuple[bool, int, tuple[float, ...]]
    part: str
    name: str
    value: str
    is_certain: bool = True
    url: str = ""


@dataclass
class _Path:
    style: Style
    rem: float = MEDIUM
    variables: dict[str, str] = field(default_factory=dict)
    children: dict[tuple[object, ...], "_Choice"] = field(default_factory=dict)


@dataclass
class _Choice:
    """The `matches` that the names allow. Each element is put to `tests`."""

    matches: list[_RuleMatch]
    tests: list[Selector]
    outcomes: dict[tuple[bool, ...], _Path] = field(default_factory=dict)


class Cascade:
    """Computes the style of elements from one list of style sheets."""

    def __init__(self, sheets: Sequence[LinkedSheet]) -> None:
        """The first of `sheets` is the browser's own."""
        self._sheets = sheets
        self._ids = set().union(*(each.sheet.ids for each in sheets))
        self._layers: dict[Layer, int] = {}
        for each in sheets:
            for layer in (
                each.layer + own for own in ((), *each.sheet.layers)
            ):
                for depth in range(1, len(layer) + 1):
                    self._layers.setdefault(layer[:depth], len(self._layers))
        self._top, self._paths = _Path(PLAIN), 0

    def styles(self, roots: Sequence[HtmlElement]) -> Styles:
        """Of `roots`, as if nothing were around them, and of all inside."""
        if self._paths > _MOST_PATHS:
            self._top, self._paths = _Path(PLAIN), 0
        styles = Styles()
        pending = [(root, self._top) for root in reversed(roots)]
        while pending:
            element, parent = pending.pop()
            path = self._path(element, parent)
            styles[element] = path.style
            if len(element) and element.tag not in OPAQUE:
                pending += [(child, path) for child in reversed(element)]
        return styles

    def drawing_styles(
        self, drawing: HtmlElement
    ) -> tuple[dict[HtmlElement, Style], dict[str, str]]:
        """The style of each part of an SVG drawing, and its variables."""
        paths: dict[HtmlElement | None, _Path] = {None: self._top}
        for each in (*reversed([*drawing.iterancestors()]), *drawing.iter()):
            paths[each] = self._path(each, paths[each.getparent()])
        styles = {part: paths[part].style for part in drawing.iter()}
        return styles, paths[drawing].variables

    def _path(self, element: HtmlElement, parent: _Path) -> _Path:
        tag, get = element.tag, element.get
        name, own = get("id"), get("style")
        keys = element.keys()
        old = attribute_css(element) if tag in HAS_STYLE_ATTRIBUTES else ""
        key = (tag, get("class"), own, old, name in self._ids and name, *keys)
        choice = parent.children.get(key)
        if choice is None:
            choice = parent.children[key] = self._choice(element)
        outcome = (
            tuple([test.matches(element) for test in choice.tests])
            if choice.tests
            else ()
        )
        path = choice.outcomes.get(outcome)
        if path is None:
            self._paths += 1
            results = dict(zip(choice.tests, outcome, strict=True))
            matches = (
                m for m in choice.matches if results.get(m.rule.selector, True)
            )
            entries = self._entries(matches, old, own or "")
            path = choice.outcomes[outcome] = _apply(str(tag), entries, parent)
        return path

    def _choice(self, element: HtmlElement) -> _Choice:
        keys = ("", *names_of(element))
        matches = sorted(
            _RuleMatch(
                _SHEET if at else _BROWSER,
                self._layer_rank(linked.layer + rule.layer),
                specificity(rule.selector),
                at,
                rule.order,
                rule,
            )
            for at, linked in enumerate(self._sheets)
            for key in keys
            for rule in linked.sheet.rules.get(key, ())
            if rule.selector.matches(element, by_names=True)
        )
        selectors = dict.fromkeys(match.rule.selector for match in matches)
        return _Choice(
            matches, [each for each in selectors if not each.asks_names_only]
        )

    def _layer_rank(self, layer: Layer) -> tuple[float, ...]:
        """A rule in a layer yields to the rules around that layer."""
        depths = range(1, len(layer) + 1)
        return (*(self._layers[layer[:depth]] for depth in depths), math.inf)

    def _entries(
        self, matches: Iterable[_RuleMatch], old: str, own: str
    ) -> list[_AppliedValue]:
        """The weakest first. `old` and `own` come from attributes."""
        entries = [
            _AppliedValue(
                # `!important` reverses the order of the layers.
                (
                    important,
                    match.source,
                    (
                        tuple(-n for n in match.layer)
                        if important
                        else match.layer
                    ),
                ),
                match.rule.selector.part,
                name,
                value,
                match.rule.is_certain,
                self._sheets[match.sheet].url,
            )
            for match in matches
            for name, value, important in match.rule.declarations
        ]
        entries += (
            _AppliedValue((important, source, ()), "", name, value)
            for source, css in (
                (_HTML_ATTRIBUTE, old),
                (_STYLE_ATTRIBUTE, own),
            )
            for name, value, important in read_attribute(css)
        )
        return sorted(entries, key=lambda entry: entry.strength)


def _apply(tag: str, entries: list[_AppliedValue], parent: _Path) -> _Path:
    variables = _variables(entries, parent.variables)
    values: dict[str, str] = {}
    defaults: dict[str, str] = {}
    for strength, part, name, value, is_certain, url in entries:
        if name.startswith("--"):
            continue
        value = with_absolute_addresses(_filled(value, variables), url)
        for longhand, text in longhands(name, value).items():
            key = part + longhand
            is_unknown = not is_certain and text != values.get(key)
            if text.startswith("revert") or (is_unknown and name != VARIES):
                text = defaults.get(key, "initial")
            values[key] = text
            if strength[1] == _BROWSER:
                defaults[key] = text
    style = computed(tag, values, parent.style, parent.rem)
    return _Path(style, style.size if tag == "html" else parent.rem, variables)


def _variables(
    entries: list[_AppliedValue], inherited: dict[str, str]
) -> dict[str, str]:
    own = {
        entry.name: entry.value if entry.is_certain else "initial"
        for entry in entries
        if entry.name.startswith("--") and not entry.part
    }
    if not own:
        return inherited
    variables = inherited | own
    return variables | {n: _filled(v, variables) for n, v in own.items()}


def _filled(value: str, variables: dict[str, str]) -> str:
    """A value with an undefined variable is `unset`, as in a browser."""
    for _ in range(_VARIABLE_DEPTH):
        if "var(" not in value:
            return value
        value = _VARIABLE.sub(
            lambda use: variables.get(
                use[1].lower(), use[2] or use[0]
            ).strip(),
            value[:_LONGEST_VALUE],
        )
    return "unset"
