"""A style sheet, cut down to the properties that matter and indexed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

from extractor.styles.properties import PROPERTIES, VARIES
from extractor.styles.selectors import Selector, read_selectors
from extractor.styles.values import media_holds

_WORTH_PARSING = re.compile("|".join(PROPERTIES), re.IGNORECASE)
_OF_THE_READER = re.compile("width|color-scheme")
_WHOLE_PAGE = ({"html"}, {"body"})


class Declaration(NamedTuple):
    """One `name: value` pair of a style rule."""

    name: str
    value: str
    important: bool


class StyleRule(NamedTuple):
    """One selector of a style sheet, with its declarations."""

    selector: Selector
    declarations: tuple[Declaration, ...]
    # A rule in a cascade layer yields to any rule outside one.
    is_layered: bool
    order: int


class Sheet:
    """A parsed style sheet.

    `rules` are listed under their selector's key. `imports` holds the imported
    addresses as written, and `variables` the custom properties of the page.
    """

    def __init__(self, nodes: Iterable[Any]) -> None:
        self.rules: dict[str, list[StyleRule]] = {}
        self.imports: list[str] = []
        self.variables: dict[str, str] = {}
        self.ids: set[str] = set()
        self._count = 0
        self._read(nodes, holds=True, varies=False, is_layered=False)

    def _read(
        self, nodes: Iterable[Any], holds: bool, varies: bool, is_layered: bool
    ) -> None:
        for node in nodes:
            if node.type == "qualified-rule":
                self._add(node, holds, varies, is_layered)
            elif node.type != "at-rule":
                continue
            elif (keyword := node.lower_at_keyword) == "import":
                self._import(node.prelude)
            elif node.content and keyword in ("media", "supports", "layer"):
                terms = tinycss2.serialize(node.prelude).strip()
                media = terms if keyword == "media" else ""
                if keyword != "supports" or not terms.startswith("not"):
                    self._read(
                        tinycss2.parse_rule_list(node.content),
                        holds and media_holds(media),
                        varies or bool(_OF_THE_READER.search(media)),
                        is_layered or keyword == "layer",
                    )

    def _import(self, prelude: list[Any]) -> None:
        address, *terms = _significant(prelude) or [None]
        if address is not None and address.type == "function":
            address = next(iter(_significant(address.arguments)), None)
        media = " ".join(
            text
            for text in (term.serialize() for term in terms)
            if not text.startswith(("layer", "supports("))
        )
        if (
            address
            and address.type in ("url", "string")
            and media_holds(media)
        ):
            self.imports.append(address.value)

    def _add(
        self, node: Any, holds: bool, varies: bool, is_layered: bool
    ) -> None:
        if not (holds or varies):
            return
        found = _declarations(node.content)
        variables = {d.name: d.value for d in found if d.name[:2] == "--"}
        own = [d for d in found if holds and d.name not in variables]
        if varies and any(each.name == "display" for each in found):
            own.append(Declaration(VARIES, "yes", False))
        for selector in read_selectors(node.prelude) if found else ():
            subject, *others = selector.steps
            if holds and subject.names in _WHOLE_PAGE:
                self.variables |= {} if subject.rest or others else variables
            if any(d.name == "content" or not selector.part for d in own):
                self._count += 1
                rule = StyleRule(selector, tuple(own), is_layered, self._count)
                self.rules.setdefault(selector.key, []).append(rule)
                self.ids.update(
                    name[1:]
                    for step in selector.steps
                    for name in step.names
                    if name[0] == "#"
                )


def _significant(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type != "whitespace"]


def _declarations(block: str | list[Any]) -> list[Declaration]:
    return [
        Declaration(each.lower_name, _text(each), each.important)
        for each in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if each.type == "declaration"
        and (each.lower_name in PROPERTIES or each.name.startswith("--"))
    ]


def _text(declaration: Any) -> str:
    if declaration.lower_name == "content":
        return "".join(
            token.value if token.type == "string" else "#"
            for token in declaration.value
            if token.type == "string"
            or getattr(token, "lower_name", "").startswith("counter")
        )
    return " ".join(tinycss2.serialize(declaration.value).lower().split())


@lru_cache(maxsize=4096)
def read_attribute(style: str) -> tuple[Declaration, ...]:
    return tuple(_declarations(style)) if _WORTH_PARSING.search(style) else ()


@lru_cache(maxsize=64)
def read_sheet(css: str | bytes, charset: str | None = None) -> Sheet:
    """The manuals of a site have the same sheets at different addresses."""
    try:
        if isinstance(css, str):
            return Sheet(tinycss2.parse_stylesheet(css, skip_comments=True))
        nodes, _ = tinycss2.parse_stylesheet_bytes(
            css, charset, skip_comments=True
        )
        return Sheet(nodes)
    except RecursionError:
        return Sheet(())
