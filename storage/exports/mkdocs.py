"""A site configuration that MkDocs Material and Zensical both build."""

from functools import partial
from html import escape
from inspect import getsource
from typing import Any

import yaml

from storage.exports.project import Project
from storage.exports.templates import shipped, template
from storage.navigation import Node
from storage.search import words
from storage.vault.parser import VaultFile
from utils.escaping import one_line
from utils.labels import label

# The build stops at any language that the theme lacks.
_THEME_LANGUAGES = """
af ar az be bg bn ca cs cy da de el en eo es et eu fa fi fr gl he hi hr hu hy
id is it ja ka kn ko ku-IQ lb lt lv mk mn ms my nb nl nn pl pt pt-BR ro ru sa
sh si sk sl sq sr sv ta te th tl tr uk ur uz vi zh zh-Hant zh-TW
"""
_LANGUAGES = {name.lower(): name for name in _THEME_LANGUAGES.split()}
_THEME_FILES = """
404.html figures.js main.html marks.js search-box.html search-box.js search.js
site.css words.js
""".split()
_HOOKS = """
anchors.py callouts.py memory.py search.py sidebar.py sitemap.py
""".split()
# The words that the theme's templates and scripts show.
_LABELS = {
    "not_found": "Page not found",
    "more": "More results",
    "partial": "Partial match",
    "all_partial": "No page has every word. These are the closest.",
    "failed": "The search index could not be loaded. Reload the page.",
}


def export(project: Project) -> str:
    tree, language = project.tree, project.language
    with_dollars = (text for text in project.texts() if text.count("$") > 1)
    math = any(VaultFile(text, "portable").has_math for text in with_dollars)
    config = template(
        "mkdocs.yml",
        site_name=_yaml(_as_html(tree.title), default_style='"').strip(),
        language=_LANGUAGES.get(language)
        or _LANGUAGES.get(language.partition("-")[0], "en"),
        math=math,
        label=partial(label, language=language),
        hooks=_HOOKS,
    )
    project.write("mkdocs.yml", config)
    nav = [*map(_entry, _top_level(tree.roots))]
    if project.has_menu_page:
        nav.insert(0, {label("Index", language): "index.md"})
    # These stay current even if the user has edited mkdocs.yml.
    inherited = {
        "nav": nav,
        # The home page's copy at its usual address is not in the navigation.
        "validation": {"nav": {"omitted_files": "ignore"}},
        "extra": {
            "labels": {k: label(v, language) for k, v in _LABELS.items()}
        },
    }
    project.write("mkdocs-nav.yml", _yaml(inherited))
    for name in _THEME_FILES + ["math.js"] * math:
        project.write(f"mkdocs-theme/{name}", shipped(name))
    for name in _HOOKS:
        # The site is built where docs2vault may not be installed.
        hook = shipped(f"hooks/{name}").replace(
            "from storage.search import words", "import search_words as words"
        )
        project.write(f"mkdocs-hooks/{name}", hook)
    project.write("mkdocs-hooks/search_words.py", getsource(words))
    project.write("requirements.txt", shipped("requirements.txt"))
    return (
        f"In {project.root}, run `pip install -r requirements.txt` and "
        "`mkdocs build --strict`. Then publish site/, or open its index.html."
    )


def _top_level(roots: list[Node]) -> list[Node]:
    """The manuals of a lone site need no section around them."""
    if len(roots) != 1:
        return roots
    root = roots[0]
    home = [Node(root.title, root.page)] if root.page else []
    return home + root.children


def _entry(node: Node) -> dict[str, Any]:
    """A page with children opens its own section."""
    title = _as_html(node.title)
    own = [{title: node.page.path}] if node.page else []
    if not node.children:
        return own[0]
    return {title: [*own, *map(_entry, node.children)]}


def _as_html(title: str) -> str:
    """The theme prints titles as they are, in text and in attributes."""
    return escape(one_line(title))


def _yaml(value: object, default_style: str | None = None) -> str:
    return yaml.safe_dump(
        value, allow_unicode=True, width=1 << 20, default_style=default_style
    )
