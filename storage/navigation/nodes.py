"""The records for the pages and the nodes of the navigation tree."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field


class PageInfo(Struct):
    """A mirrored page. `path` is relative to `output/`."""

    key: str
    url: str
    path: str
    title: str
    profile: str = ""
    # Which release of its manual it is in, if the mirror holds several.
    release: str = ""


class Node(Struct):
    """A page, or without `page` a caption over other nodes."""

    title: str
    page: PageInfo | None = None
    children: list["Node"] = field(default_factory=list)


def descend(nodes: Sequence[Node]) -> Iterator[tuple[int, Node]]:
    """Every node with its depth, in reading order."""
    stack = [(0, node) for node in reversed(nodes)]
    while stack:
        depth, node = stack.pop()
        yield depth, node
        stack.extend((depth + 1, each) for each in reversed(node.children))


def with_ancestors(nodes: Sequence[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Every node in reading order, with those above it, the nearest first."""
    above: list[Node] = []
    for depth, node in descend(nodes):
        yield node, above[:depth][::-1]
        above[depth:] = [node]
