"""A style sheet, cut down to the properties that matter and indexed."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import tinycss2

from extractor.dom.css_selectors import Selector, read_list, split_list
from extractor.styles.properties import AS_WRITTEN, PROPERTIES, VARIES
from extractor.styles.values import address_in, media_holds, supports_holds

_WORTH_PARSING = re.compile("|".join((*PROPERTIES, "--")), re.IGNORECASE)
_OF_THE_READER = re.compile("width|color-scheme")
_ADDRESS = re.compile(r"""(url\((?:"[^"]*"|'[^']*'|[^)]*)\))""", re.IGNORECASE)
_IMPORT_LAYER = re.compile(r"layer(?:\((.*)\))?")
_MOST_NESTED_SELECTORS = 64

# The names of a cascade layer and of the layers around it, outermost first.
Layer = tuple[str, ...]


class Declaration(NamedTuple):
    """One `name: value` pair of a style rule."""

    name: str
    value: str
    important: bool


class StyleRule(NamedTuple):
    """One selector of a style sheet, with its declarations.

    A rule that is not `is_certain` has a condition that we cannot evaluate.
    """

    selector: Selector
    declarations: tuple[Declaration, ...]
    layer: Layer = ()
    order: int = 0
    is_certain: bool = True


class _Context(NamedTuple):
    """What the at-rules and the style rules around a rule say about it."""

    holds: bool = True
    is_certain: bool = True
    varies: bool = False
    layer: Layer = ()
    selectors: tuple[str, ...] = ()


class Sheet:
    """A parsed style sheet.

    `rules` are listed under their selector's key. `imports` holds each
    imported address, as written, with its layer. `layers` holds the cascade
    layers in the order in which they are first named. `names` holds all the
    names that its selectors ask for.
    """

    def __init__(self, nodes: Iterable[Any]) -> None:
        self.rules: dict[str, list[StyleRule]] = {}
        self.imports: list[tuple[str, Layer]] = []
        self.layers: list[Layer] = []
        self.names: set[str] = set()
        self._count = 0
        self._read(list(nodes), _Context())

    @cached_property
    def layers_only(self) -> "Sheet":
        """A sheet that names the same layers, and has no rules."""
        sheet = Sheet(())
        sheet.layers = self.layers
        return sheet

    def _read(self, nodes: Sequence[Any], context: _Context) -> None:
        if context.selectors and (found := _declarations(nodes)):
            self._add(found, context)
        for node in nodes:
            if node.type == "qualified-rule":
                selectors = _nest(context.selectors, node.prelude)
                inner = context._replace(selectors=selectors)
                self._read(_contents(node.content), inner)
            elif node.type == "at-rule":
                self._read_at_rule(node, context)

    def _read_at_rule(self, node: Any, context: _Context) -> None:
        keyword = node.lower_at_keyword
        terms = tinycss2.serialize(node.prelude).strip()
        holds: bool | None = None
        if keyword == "import":
            self._import(node.prelude)
        elif keyword == "layer":
            for name in terms.split(","):
                self.layers.append(context.layer + self._layer(name))
            context, holds = context._replace(layer=self.layers[-1]), True
        elif keyword == "media":
            holds = media_holds(terms)
            if _OF_THE_READER.search(terms):
                context = context._replace(varies=True)
        elif keyword == "supports":
            holds = supports_holds(terms)
        elif keyword not in ("container", "scope"):
            return
        context = context._replace(
            holds=context.holds and holds is not False,
            is_certain=context.is_certain and holds is not None,
        )
        if node.content and (context.holds or context.varies):
            self._read(_contents(node.content), context)

    def _layer(self, name: str) -> Layer:
        """Each layer without a name is a new layer."""
        return tuple((name.strip() or f" {len(self.layers)}").split("."))

    def _import(self, prelude: list[Any]) -> None:
        tokens = [token for token in prelude if token.type != "whitespace"]
        terms = [token.serialize() for token in tokens[1:]]
        layer: Layer = ()
        if terms and (named := _IMPORT_LAYER.fullmatch(terms[0])):
            self.layers.append(layer := self._layer(named[1] or ""))
        media = (t for t in terms if not t.startswith(("layer", "supports(")))
        # The address may be a bare string, or stand in url().
        address = address_in(f"src({tinycss2.serialize(tokens[:1])})")
        if address and media_holds(" ".join(media)):
            self.imports.append((address, layer))

    def _add(self, found: tuple[Declaration, ...], context: _Context) -> None:
        own = found if context.holds else ()
        if context.varies and any(each.name == "display" for each in found):
            own += (Declaration(VARIES, "yes", False),)
        for selector in read_list(",".join(context.selectors)) if own else ():
            self._count += 1
            is_certain = context.is_certain and selector.is_understood
            layer, order = context.layer, self._count
            rule = StyleRule(selector, own, layer, order, is_certain)
            self.rules.setdefault(selector.key, []).append(rule)
            self.names.update(*(step.names for step in selector.steps))


def _nest(outer: tuple[str, ...], prelude: list[Any]) -> tuple[str, ...]:
    """The selectors of a rule, with each `&` replaced by the outer rule's."""
    own = [tinycss2.serialize(each).strip() for each in split_list(prelude)]
    if not outer:
        return tuple(own)
    return tuple(
        each.replace("&", parent) if "&" in each else f"{parent} {each}"
        for parent in outer
        for each in own
        if len(each) * len(parent) < 100_000
    )[:_MOST_NESTED_SELECTORS]


def _contents(block: str | list[Any]) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(block, skip_comments=True))


def _declarations(nodes: Sequence[Any]) -> tuple[Declaration, ...]:
    return tuple(
        Declaration(each.lower_name, _text(each), each.important)
        for each in nodes
        if each.type == "declaration"
        and (each.lower_name in PROPERTIES or each.name.startswith("--"))
    )


def _text(declaration: Any) -> str:
    """The value in lower case, except for its addresses and its strings."""
    text = str(tinycss2.serialize(declaration.value)).strip()
    if declaration.lower_name in AS_WRITTEN or text.startswith('"'):
        return text
    pieces = _ADDRESS.split(" ".join(text.split()))
    pieces[::2] = map(str.lower, pieces[::2])
    return "".join(pieces)


@lru_cache(maxsize=4096)
def read_attribute(style: str) -> tuple[Declaration, ...]:
    is_of_use = _WORTH_PARSING.search(style)
    return _declarations(_contents(style)) if is_of_use else ()


@lru_cache(maxsize=256)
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
