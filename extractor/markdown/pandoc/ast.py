"""The nodes of Pandoc's JSON syntax tree."""

from typing import Any

Node = dict[str, Any]

API_VERSION = (1, 23)
NO_ATTRIBUTES = ("", (), ())


def node(kind: str, content: object) -> Node:
    return {"t": kind, "c": content}


def raw(text: str) -> Node:
    return {"t": "RawInline", "c": ("gfm", text)}


def joined(inlines: list[Node]) -> list[Node]:
    """Merge neighbouring text nodes. Pandoc's time grows with each node."""
    if len(inlines) < 2:
        return inlines
    nodes: list[Node] = []
    pieces: list[str] = []
    for each in inlines:
        if each["t"] == "Str":
            pieces.append(each["c"])
        elif each["t"] == "RawInline":
            pieces.append(each["c"][1])
        else:
            nodes += (raw("".join(pieces)), each) if pieces else (each,)
            pieces.clear()
    return [*nodes, raw("".join(pieces))] if pieces else nodes


def raw_block(text: str) -> Node:
    return {"t": "RawBlock", "c": ("gfm", text)}


def attributes(name: str, **pairs: str) -> tuple[object, ...]:
    """A class, which `dialect.lua` acts on, and its settings."""
    return ("", (name,) if name else (), tuple(pairs.items()))
