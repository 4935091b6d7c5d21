"""A page's extracted content on its way to Markdown."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from extractor.dom.style import Styles
from utils.records.compiled import Flavor


@dataclass
class Content:
    """The extracted content of one page, and what rewrites need to know.

    `root` holds the content alone, and rewrites change it in place.

    `title` is the page's `<title>` without the site's name or edition, for
    content that has no heading of its own. With `hash_routes`, `#/path` names
    another page and `#/path?id=x` a place in it. On a site with no such rule,
    `routes` are the fragments that name other pages. With `has_chosen_title`,
    `title` comes from the `treat_as` setting.

    `discarded` and `classes` are kept by `extractor.dom.tree`: the text
    that rewrites took out on purpose, and an index of the elements by class.
    `removed` pairs each discarded text with the name of its rewrite. `styles`
    tells how each element looked in the page, and `by_style` indexes that.
    `deleted` is the part that a reader saw, and that nothing stands in for.
    """

    root: HtmlElement
    url: str
    base_url: str
    title: str
    profile: str = ""
    flavor: Flavor = "portable"
    hash_routes: bool = False
    discarded: list[str] = field(default_factory=list)
    classes: dict[str, list[tuple[int, HtmlElement]]] | None = None
    language: str = ""
    removed: list[tuple[str, str]] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    keep_text: tuple[str, ...] = ()
    routes: frozenset[str] = frozenset()
    styles: Styles = field(default_factory=Styles)
    has_chosen_title: bool = False
    by_style: dict[int, list[tuple[int, HtmlElement]]] | None = None


Rewrite = Callable[[Content], None]
