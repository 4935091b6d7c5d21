"""Exports the mirror as a Docusaurus project."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from storage.exports.project import Project
from storage.exports.templates import template
from storage.navigation import Node
from utils.labels import label

_PACKAGE = {
    "name": "mirror",
    "private": True,
    "scripts": {"start": "docusaurus start", "build": "docusaurus build"},
}
_DEPENDENCIES = {
    "@docusaurus/core": "^3.10.2",
    "@docusaurus/preset-classic": "^3.10.2",
    "katex": "^0.16",
    "react": "^19",
    "react-dom": "^19",
    "rehype-katex": "^7",
    "remark-github-admonitions-to-directives": "^2.1",
    "remark-math": "^6",
}
_FOR_DIAGRAMS = {
    "@docusaurus/theme-mermaid": "^3.10.2",
    # The theme calls it optional, but does not build without it.
    "@mermaid-js/layout-elk": "^0.1.9",
}


def export(project: Project) -> str:
    tree = project.tree
    language = project.language.partition("-")[0]
    diagrams = any("```mermaid" in text for text in project.texts())
    config = template(
        "docusaurus.config.mjs",
        diagrams=diagrams,
        title=_json(tree.title).strip(),
        language=json.dumps(
            language if re.fullmatch("[a-z]{2,3}", language) else "en"
        ),
    )
    keys = map(str, count())
    items = [_item(root, keys) for root in tree.roots]
    if len(items) == 1 and "items" in items[0]:
        items[0]["collapsed"] = False
    if project.has_menu_page:
        words = label("Index", language)
        items.insert(0, {"type": "doc", "id": "index", "label": words})
    needed = _DEPENDENCIES | (_FOR_DIAGRAMS if diagrams else {})
    project.write("docusaurus.config.mjs", config)
    project.write("sidebars.json", _json({"docs": items}))
    project.write("package.json", _json(_PACKAGE | {"dependencies": needed}))
    return f"In {project.root}, run `npm install` and `npm run build`."


def _item(node: Node, keys: Iterator[str]) -> dict[str, Any]:
    """Docusaurus refuses two items with one label unless they have keys."""
    item: dict[str, Any] = {"label": node.title, "key": next(keys)}
    doc = node.page and {
        "type": "doc",
        "id": node.page.path.removesuffix(".md"),
    }
    if doc and not node.children:
        return doc | item
    if doc:
        item["link"] = doc
    children = [_item(child, keys) for child in node.children]
    return {"type": "category", **item, "items": children}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"
