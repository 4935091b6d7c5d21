"""Whether one element matches a selector.

Most of a selector only asks for names: `p`, `.note`, `#main`, or an attribute
`[hidden`. Those are compared as sets, and cssselect tests whatever is left.

cssselect2 could replace this module, with the same output. But it matches each
element anew, which makes the conversion of a page with sheets a fifth slower.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

import cssselect
import tinycss2
from lxml.etree import XPath, XPathError
from lxml.html import HtmlElement
from tinycss2.ast import WhitespaceToken

# Nobody points at a mirrored page, or has been anywhere before. A name
# that starts with a hyphen is one browser's own.
_NEVER = re.compile(r"hover|focus|active|visited|target|first-l|host|-")
# Tests whose result depends only on the tags and the `class` attributes.
_ABOUT_NAMES = re.compile(
    r"(\[class[~|^$*]?=[^\[\]]*\]|:(not|is|where)\([\w .,-]*\))*"
)
_PARTS = {"before": "::before", "marker": "::before", "after": "::after"}
# How many ancestors or siblings are tried for each combinator.
_REACH = {" ": None, ">": 1, "+": 1, "~": 20}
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

    def matches(self, element: HtmlElement) -> bool:
        if self.names and not self.names <= names_of(element):
            return False
        test = self.rest and _compile(self.rest)
        return not test or bool(test(element))

    def left_of(self, element: HtmlElement) -> Iterator[HtmlElement]:
        """The elements to which the combinator leads."""
        most = _REACH[self.combinator]
        if self.combinator in " >":
            return islice(element.iterancestors(), most)
        return islice(element.itersiblings(preceding=True), most)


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
        return all(
            step.combinator in " >" and _ABOUT_NAMES.fullmatch(step.rest)
            for step in self.steps
        )

    @property
    def is_understood(self) -> bool:
        """If not, `matches` tells only whether the selector might match."""
        return all(not s.rest or _compile(s.rest) for s in self.steps)

    def matches(self, element: HtmlElement) -> bool:
        """A test that is not understood counts as passed."""
        found = {element}
        for step in self.steps:
            found = set(filter(step.matches, found))
            if not found or step is self.steps[-1]:
                break
            found = {other for each in found for other in step.left_of(each)}
        return bool(found)

    def may_match(
        self, element: HtmlElement, own: frozenset[str], around: frozenset[str]
    ) -> bool:
        """Whether it can match an element with these names and ancestors.

        `own` holds the element's names, and `around` those of its ancestors.
        """
        if not self.steps[0].names <= own:
            return False
        for step, left in pairwise(self.steps):
            if step.combinator in " >" and not left.names <= around:
                return False
        return not self.asks_names_only or self.matches(element)


def names_of(element: HtmlElement) -> frozenset[str]:
    tag, get = str(element.tag), element.get
    return _names(tag, get("class", ""), get("id"), *element.keys())


@lru_cache(maxsize=8192)
def _names(
    tag: str, classes: str, name: str | None, *attributes: str
) -> frozenset[str]:
    return frozenset(
        [tag, f"#{name or ''}"]
        + [f".{each}" for each in classes.split()]
        + [f"[{each}" for each in attributes]
    )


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


@lru_cache(maxsize=512)
def read_list(css: str) -> tuple[Selector, ...]:
    """The selectors of a list, without those that can match nothing here."""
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
                step = CompoundSelector(asked, rest, combinator, asked - names)
                steps.append(step)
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
