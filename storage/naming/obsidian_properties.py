"""The properties that tell Obsidian where a page stands in its manual."""

import json
import posixpath
import re
from collections.abc import Iterator

from storage.mirror import Mirror
from storage.naming.same_titles import qualifiers
from storage.navigation import PageInfo, SiteTree
from storage.navigation.nodes import with_ancestors
from storage.vault.front_matter import Fields
from storage.vault.hrefs import explicit, relative_path
from utils.escaping import one_line

_ENDS_A_LINK = re.compile(r"[\[\]|]")


def update_places(mirror: Mirror, tree: SiteTree) -> None:
    """Store each page's place, and relink the pages whose place changed."""
    for key, place in _places(tree, mirror):
        stored = json.dumps(place, ensure_ascii=False)
        if not mirror.db.has("page_places", key=key, place=stored):
            mirror.db.put("page_places", key, stored)
            mirror.catalog.touch_alone(key)


def _places(tree: SiteTree, mirror: Mirror) -> Iterator[tuple[str, Fields]]:
    pages = {page.key: page for page in tree.pages()}
    in_order = [None, *pages.values(), None]
    fronts = {each.root: each.front for each in mirror.manuals.all()}
    telling = qualifiers(tree)
    parents = [
        (node.page, next((each.page for each in above if each.page), None))
        for node, above in with_ancestors(tree.roots)
        if node.page
    ]
    for at, (page, parent) in enumerate(parents):
        place: Fields = {}
        if page.title and (qualifier := telling.get(page.key)):
            place["aliases"] = [page.title, f"{page.title} ({qualifier})"]
        front = fronts.get(mirror.manuals.root_of(page.key), "")
        for name, other in (
            ("manual", pages.get(front)),
            ("parent", parent),
            ("previous", in_order[at]),
            ("next", in_order[at + 2]),
        ):
            if other:
                place[name] = _wikilink(page, other)
        yield page.key, place


def _wikilink(page: PageInfo, other: PageInfo) -> str:
    """Relative, so that the mirror may lie in any folder of a vault."""
    path = explicit(relative_path(posixpath.dirname(page.path), other.path))
    label = one_line(_ENDS_A_LINK.sub(" ", other.title))
    return f"[[{path.removesuffix('.md')}{label and '|'}{label}]]"
