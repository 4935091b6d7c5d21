"""Whether one element matches a selector.

Most of a selector only asks for names: `p`, `.note`, `#main`, or an attribute
`[hidden`. Those are compared as sets, and cssselect tests whatever is left.

cssselect2 could replace this module, with the same output. But it matches each
element anew, which makes the conversion of a page with sheets a fifth slower.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import cssselect
import tinycss2
from lxml.etree import XPath, XPathError
from lxml.html import HtmlElement
from tinycss2.ast import WhitespaceToken

# Nobody points at a mirrored page, or has been anywhere before. A name
# that starts with a hyphen is one browser's own.
_NEVER = re.compile(r"hover|focus|active|visited|target|first-l|host|-")
_PARTS = {"before": "::before", "marker": "::before", "after": "::after"}
_SIBLINGS_TRIED = 20
_END = WhitespaceToken(0, 0, " ")


class CompoundSelector(NamedTuple):
    """One compound selector, with the combinator to its left.

    `rest` is the part that is not a plain name. `implied` holds the `names`
    that `rest` also asks for.
    """

    names: frozenset[str]
    rest: str
    combinator: str
    implied: frozenset[str]


class Selector(NamedTuple):
    """A parsed CSS selector. `steps` run from the subject leftwards.

    `part` is "::before" or "::after" if the rule styles that pseudo-element.
    """

    steps: tuple[CompoundSelector, ...]
    part: str

    @property
    def key(self) -> str:
        """The rarest of the names that its subject must have."""
        names = self.steps[0].names
        return min(names, key=lambda n: (n[0] not in "#.[", n), default="")

    @property
    def asks_names_only(self) -> bool:
        """Then all elements with the same names and ancestors match alike."""
        return not any(s.rest or s.combinator in "+~" for s in self.steps)

    @property
    def is_understood(self) -> bool:
        """If not, `matches` tells only whether the selector might match."""
        return all(not s.rest or _compile(s.rest) for s in self.steps)

    def matches(self, element: HtmlElement, by_names: bool = False) -> bool:
        """With `by_names`, whether its names and its ancestors' allow it."""
        found: Iterable[HtmlElement] = (element,)
        for step in self.steps:
            found = [
                each
                for each in found
                if step.names <= names_of(each)
                and (by_names or not step.rest or _passes(each, step.rest))
            ]
            way = step.combinator
            if (
                not found
                or step is self.steps[-1]
                or (by_names and way in "+~")
            ):
                break
            found = {other for each in found for other in _left_of(each, way)}
        return bool(found)


def _left_of(element: HtmlElement, combinator: str) -> Iterator[HtmlElement]:
    if combinator in " >":
        return islice(
            element.iterancestors(), 1 if combinator == ">" else None
        )
    most = 1 if combinator == "+" else _SIBLINGS_TRIED
    return islice(element.itersiblings(preceding=True), most)


def names_of(element: HtmlElement) -> frozenset[str]:
    get = element.get
    return _names(
        str(element.tag), get("class", ""), get("id"), *element.keys()
    )


@lru_cache(maxsize=8192)
def _names(
    tag: str, classes: str, name: str | None, *attributes: str
) -> frozenset[str]:
    return frozenset(
        [tag, f"#{name or ''}"]
        + [f".{each}" for each in classes.split()]
        + [f"[{each}" for each in attributes]
    )


def _passes(element: HtmlElement, rest: str) -> bool:
    test = _compile(rest)
    return test is None or bool(test(element))


@lru_cache(maxsize=2048)
def _compile(rest: str) -> XPath | None:
    try:
        return XPath(cssselect.HTMLTranslator().css_to_xpath(rest, "self::"))
    except (cssselect.SelectorError, XPathError, ValueError):
        return None


@lru_cache(maxsize=8192)
def specificity(selector: Selector) -> tuple[int, ...]:
    counts = [0, 0, 0]
    for names, rest, _, implied in selector.steps:
        for name in names - implied:
            counts[{"#": 0, ".": 1, "[": 1}.get(name[0], 2)] += 1
        if rest and _compile(rest):
            more = cssselect.parse(rest)[0].specificity()
            counts = [a + b for a, b in zip(counts, more, strict=True)]
    return tuple(counts)


def split_list(tokens: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """The parts of a list of tokens that commas separate."""
    start = 0
    for at, token in enumerate((*tokens, ",")):
        if token == ",":
            yield tokens[start:at]
            start = at + 1


def read_selectors(texts: Iterable[str]) -> Iterator[Selector]:
    """The selectors that can match an element which nobody points at."""
    tokens = map(tinycss2.parse_component_value_list, texts)
    return filter(None, map(_read_selector, tokens))


@lru_cache(maxsize=512)
def read_list(css: str) -> tuple[Selector, ...]:
    """The selectors of a list that commas separate."""
    parts = split_list(tinycss2.parse_component_value_list(css))
    return tuple(filter(None, map(_read_selector, parts)))


def _read_selector(tokens: Sequence[Any]) -> Selector | None:
    steps: list[CompoundSelector] = []
    names: set[str] = set()
    implied: set[str] = set()
    rest, combinator, sign, part = "", " ", "", ""
    for token in (*tokens, _END):
        kind = token.type
        literal = token.value if kind == "literal" else ""
        if kind == "whitespace" or literal in (">", "+", "~"):
            if names or rest:
                asked, rest = frozenset(names | implied), rest.lstrip("*")
                steps.append(
                    CompoundSelector(asked, rest, combinator, asked - names)
                )
                names, implied, rest, combinator = set(), set(), "", " "
            combinator = literal or combinator
        elif literal in (".", ":"):
            sign += literal
            continue
        elif literal == "*":
            rest = "*"
        elif kind == "hash":
            names.add(f"#{token.value}")
        elif kind == "ident" and sign in ("", "."):
            names.add(f".{token.value}" if sign else token.lower_value)
        elif kind == "ident" and token.lower_value in _PARTS:
            part, rest = _PARTS[token.lower_value], rest or "*"
        elif kind == "ident" and token.lower_value == "root":
            names.add("html")
        elif kind == "[] block" and token.content:
            name = next((t for t in token.content if t.type == "ident"), None)
            if name is None:
                return None
            has_value = len(token.content) > 1
            (implied if has_value else names).add(f"[{name.lower_value}")
            rest += token.serialize() if has_value else ""
        elif sign == ":" and not _NEVER.match(token.serialize().lower()):
            rest += f":{token.serialize()}"
            implied |= _implied_by(token)
        else:
            return None
        sign = ""
    return Selector(tuple(reversed(steps)), part) if steps else None


def _implied_by(pseudo_class: Any) -> frozenset[str]:
    """Without these, `:where(p)` would be tried on every element."""
    if getattr(pseudo_class, "lower_name", "") not in ("is", "where"):
        return frozenset()
    selectors = map(_read_selector, split_list(pseudo_class.arguments))
    choices = [each.steps[0].names for each in selectors if each]
    return frozenset.intersection(*choices) if choices else frozenset()
