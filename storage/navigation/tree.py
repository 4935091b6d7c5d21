"""The finished tree, and the three files that show it."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from storage.navigation.nodes import Node, PageInfo, descend, with_ancestors
from storage.navigation.placements import host_of
from utils.escaping import encode_path, escape, escape_line, one_line
from utils.labels import label
from utils.records.compiled import Flavor


class SiteTree:
    """The finished navigation tree. `roots` has one node for each host."""

    def __init__(self, roots: list[Node], language: str = "") -> None:
        self.roots, self.language = roots, language

    @property
    def title(self) -> str:
        only = self.roots[0].title if len(self.roots) == 1 else ""
        return one_line(only) or label("Documentation", self.language)

    def pages(self) -> Iterator[PageInfo]:
        """Every page once, in reading order."""
        return (node.page for _, node in descend(self.roots) if node.page)

    def breadcrumb(self, key: str) -> list[str]:
        """The titles above a page, from the site down. A site without a
        front page stands under its host's address, which is no title."""
        trail = self._trails.get(key, ())
        return [title for title in trail if title != host_of(key)]

    def files(
        self, flavor: Flavor, editions: Mapping[str, str] = {}
    ) -> dict[str, str]:
        """`editions` go by the key of each manual's front page."""
        tree = json.dumps([*map(_as_json, self.roots)], ensure_ascii=False)
        return {
            "index.md": self._index(flavor, dict(editions)),
            "SUMMARY.md": self._summary(flavor),
            "navigation_tree.json": tree + "\n",
        }

    @cached_property
    def _trails(self) -> dict[str, list[str]]:
        return {
            node.page.key: [each.title for each in reversed(above)]
            for node, above in with_ancestors(self.roots)
            if node.page
        }

    def _index(self, flavor: Flavor, editions: dict[str, str]) -> str:
        """Each site and its manuals or chapters, but not their pages."""
        lines = [f"# {escape(self.title)}", ""]
        total = _size(self.roots)
        stack = [(0, root) for root in reversed(self.roots)]
        while stack:
            depth, node = stack.pop()
            lines.append(_item(depth, node, flavor) + _take(editions, node))
            # Some sites hang nearly everything below one "Contents" page.
            is_trunk = depth == 1 and _size(node.children) > total * 0.9
            has_manuals = any(child.children for child in node.children)
            if not depth or is_trunk or (has_manuals and not node.page):
                stack.extend((depth + 1, n) for n in reversed(node.children))
            elif not node.page:
                first = next(n.page for _, n in descend([node]) if n.page)
                lines[-1] = _item(depth, Node(node.title, first), flavor)
        if others := [
            _item(0, node, flavor) + edition
            for _, node in descend(self.roots)
            if (edition := _take(editions, node))
        ]:
            heading = label("Other manuals", self.language)
            lines += ["", f"## {heading}", "", *others]
        return "\n".join(lines).rstrip("\n") + "\n"

    def _summary(self, flavor: Flavor) -> str:
        lines = [_item(at, node, flavor) for at, node in descend(self.roots)]
        index = f"- [{label('Index', self.language)}](index.md)"
        return "\n".join(lines or [index]) + "\n"


def _size(nodes: list[Node]) -> int:
    return sum(1 for _ in descend(nodes))


def _take(editions: dict[str, str], node: Node) -> str:
    edition = editions.pop(node.page.key, "") if node.page else ""
    return "" if edition in node.title else f" ({escape(edition)})"


def _item(depth: int, node: Node, flavor: Flavor) -> str:
    marker = "    " * depth + "- "
    if not node.page:
        return marker + escape_line(node.title)
    path = node.page.path
    target = encode_path(path)
    if target != path and flavor == "portable" and not set(path) & set("%#&"):
        # MkDocs does not decode percent escapes in a navigation file.
        target = f"<{path}>"
    elif flavor == "obsidian":
        # Otherwise Obsidian looks at the root of a larger vault first.
        target = f"./{target}"
    return f"{marker}[{escape(node.title)}]({target})"


def _as_json(node: Node) -> dict[str, Any]:
    return {
        "title": node.title,
        "path": node.page.path if node.page else None,
        "url": node.page.url if node.page else None,
        "children": [_as_json(child) for child in node.children],
    }
