"""Gives each element its style, for one set of sheets.

Elements that have the same names and ancestors look the same, on every page
with these sheets. So the styles are kept in a tree of such paths, and nearly
every element costs one look-up.

A rule whose condition we cannot evaluate never adds a look. If it might
override another rule, the property goes back to the browser's default.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.css_selectors import Selector, names_of, specificity
from extractor.dom.style import MEDIUM, PLAIN, Style, Styles
from extractor.styles.attributes import HAS_STYLE_ATTRIBUTES, attribute_css
from extractor.styles.properties import VARIES, computed, longhands
from extractor.styles.sheets import (
    Declaration,
    Layer,
    Sheet,
    StyleRule,
    read_attribute,
)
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
    """A rule that may apply to an element, from the sheet at `url`.

    `rank` holds its specificity, and then its place among all rules.
    """

    source: int
    rule: StyleRule
    layer: tuple[float, ...] = ()
    rank: tuple[int, ...] = ()
    url: str = ""


def _strength(entry: tuple[_RuleMatch, Declaration]) -> tuple[object, ...]:
    """`!important` comes before all else, and reverses the layers' order."""
    match, (_, _, important) = entry
    layer = [-rank if important else rank for rank in match.layer]
    return important, match.source, layer, match.rank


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
        names = (name for each in sheets for name in each.sheet.names)
        self._ids = {name[1:] for name in names if name[0] == "#"}
        self._layers: dict[Layer, int] = {}
        for each in sheets:
            for own in ((), *each.sheet.layers):
                layer = each.layer + own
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
        tag, get, keys = element.tag, element.get, element.keys()
        name, own = get("id"), get("style", "")
        old = attribute_css(element) if tag in HAS_STYLE_ATTRIBUTES else ""
        key = (tag, get("class"), own, old, name in self._ids and name, *keys)
        choice = parent.children.get(key)
        if choice is None:
            choice = parent.children[key] = self._choice(element, old, own)
        tests = choice.tests
        outcome = tuple([t.matches(element) for t in tests]) if tests else ()
        path = choice.outcomes.get(outcome)
        if path is None:
            self._paths += 1
            failed = set(tests).difference(compress(tests, outcome))
            held = [m for m in choice.matches if m.rule.selector not in failed]
            path = choice.outcomes[outcome] = _apply(str(tag), held, parent)
        return path

    def _choice(self, element: HtmlElement, old: str, own: str) -> _Choice:
        """`old` and `own` are the CSS that the element's attributes give."""
        names = names_of(element)
        around = frozenset().union(*map(names_of, element.iterancestors()))
        matches = [
            _RuleMatch(
                _SHEET if at else _BROWSER,
                rule,
                self._layer_rank(linked.layer + rule.layer),
                (*specificity(rule.selector), at, rule.order),
                linked.url,
            )
            for at, linked in enumerate(self._sheets)
            for key in ("", *names)
            for rule in linked.sheet.rules.get(key, ())
            if rule.selector.may_match(element, names, around)
        ]
        selectors = dict.fromkeys(match.rule.selector for match in matches)
        for source, css in ((_HTML_ATTRIBUTE, old), (_STYLE_ATTRIBUTE, own)):
            rule = StyleRule(Selector((), ""), read_attribute(css))
            matches.append(_RuleMatch(source, rule))
        tests = [each for each in selectors if not each.asks_names_only]
        return _Choice(matches, tests)

    def _layer_rank(self, layer: Layer) -> tuple[float, ...]:
        """A rule in a layer yields to the rules around that layer."""
        depths = range(1, len(layer) + 1)
        return (*(self._layers[layer[:depth]] for depth in depths), math.inf)


def _apply(tag: str, matches: list[_RuleMatch], parent: _Path) -> _Path:
    entries = [(m, each) for m in matches for each in m.rule.declarations]
    entries.sort(key=_strength)
    own = {
        name: value if match.rule.is_certain else "initial"
        for match, (name, value, _) in entries
        if name.startswith("--") and not match.rule.selector.part
    }
    variables = parent.variables
    if own:
        variables = variables | own
        variables |= {n: _filled(v, variables) for n, v in own.items()}
    values: dict[str, str] = {}
    defaults: dict[str, str] = {}
    for match, (name, value, _) in entries:
        if name.startswith("--"):
            continue
        value = with_absolute_addresses(_filled(value, variables), match.url)
        for longhand, text in longhands(name, value).items():
            key = match.rule.selector.part + longhand
            is_unknown = not match.rule.is_certain and text != values.get(key)
            if text.startswith("revert") or (is_unknown and name != VARIES):
                text = defaults.get(key, "initial")
            values[key] = text
            if match.source == _BROWSER:
                defaults[key] = text
    style = computed(tag, values, parent.style, parent.rem)
    return _Path(style, style.size if tag == "html" else parent.rem, variables)


def _filled(value: str, variables: dict[str, str]) -> str:
    """A value with an undefined variable is `unset`, as in a browser."""

    def fill(use: re.Match[str]) -> str:
        return variables.get(use[1].lower(), use[2] or use[0]).strip()

    for _ in range(_VARIABLE_DEPTH):
        if "var(" not in value:
            return value
        value = _VARIABLE.sub(fill, value[:_LONGEST_VALUE])
    return "unset"
