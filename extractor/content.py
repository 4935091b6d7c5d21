"""A page's extracted content on its way to Markdown."""

from collections.abc import Callable
from dataclasses import dataclass

from lxml.html import HtmlElement

from utils.compiled import Flavor


@dataclass
class Content:
    """`root` holds the content alone, and rewrites change it in place.

    `title` is the page's `<title>` without the site's name or edition, for
    content that has no heading of its own. With `hash_routes`, `#/path` names
    another page and `#/path?id=x` a place in it.
    """

    root: HtmlElement
    url: str
    base_url: str
    title: str
    profile: str = ""
    flavor: Flavor = "portable"
    hash_routes: bool = False


Rewrite = Callable[[Content], None]
