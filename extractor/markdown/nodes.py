"""The nodes of Pandoc's JSON syntax tree."""

from typing import Any

Node = dict[str, Any]

API_VERSION = (1, 23)
NO_ATTRIBUTES = ("", (), ())


def node(kind: str, content: object) -> Node:
    return {"t": kind, "c": content}


def raw(text: str) -> Node:
    return {"t": "RawInline", "c": ("gfm", text)}


def raw_block(text: str) -> Node:
    return {"t": "RawBlock", "c": ("gfm", text)}


def attributes(name: str, **pairs: str) -> tuple[object, ...]:
    """A class, which `dialect.lua` acts on, and its settings."""
    return ("", (name,) if name else (), tuple(pairs.items()))
