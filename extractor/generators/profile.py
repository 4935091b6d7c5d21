"""The record that describes one generator."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from utils.records.analysis import SiteIndex

if TYPE_CHECKING:
    from lxml.html import HtmlElement


class IndexPage(NamedTuple):
    """Pages that are read for links and not saved.

    `path` is a pattern searched in the URL's path. A page must also match
    `selector`, if given, so that an author's page of that name is safe.
    """

    path: str
    selector: str = ""


class IndexFile(NamedTuple):
    """A file under the site's root that lists pages, and its reader.

    It is asked for only where the pattern `when` is found in the page's
    script list. With no `path`, the pattern's group 1 is the way to it from
    the page.
    """

    path: str
    reader: str
    when: str = ""


@dataclass(frozen=True)
class Profile:
    """How to read the pages of one generator. Only `name` is required.

    Selectors are CSS. Patterns are regular expressions. A page's *script list*
    is a text with one line for each of these:

        html NAME=VALUE     an attribute of the html element
        generator TEXT      a meta generator
        meta NAME=CONTENT   any other meta element with a name or property
        link HREF           a style sheet
        script SRC          an external script
        inline CODE         the start of an inline script
    """

    name: str
    # A page is this generator's if a pattern of `marks` is found in its
    # script list, or a selector of `detect` matches.
    marks: tuple[str, ...] = ()
    detect: tuple[str, ...] = ()
    # Every match of the first selector that has any is the content.
    content: tuple[str, ...] = ()
    # Tried next: an element whose edges may still hold some chrome.
    around_content: tuple[str, ...] = ()
    # Removed from the content, however that was found.
    chrome: tuple[str, ...] = ()
    navigation: tuple[str, ...] = ()
    index_pages: tuple[IndexPage, ...] = ()
    # Patterns of URL paths that are not fetched without `keep_generated`.
    skip: tuple[str, ...] = ()
    # Patterns on the script list; group 1 is the way to the site's root.
    root: tuple[str, ...] = ()
    index_files: tuple[IndexFile, ...] = ()
    # `#/path` names another page.
    hash_routes: bool = False
    # For the browser: a selector to wait for, then steps as in the config.
    wait_for: str = ""
    before_capture: tuple[dict[str, Any], ...] = ()
    # Changes the whole document before links and content are looked for.
    prepare: Callable[["HtmlElement"], None] | None = None
    # May name another reader for an index file, given the page's links.
    choose_index: Callable[
        [SiteIndex, Mapping[str, Sequence[str]]], SiteIndex
    ] = lambda index, links: index
    # Patterns on the script list, for scripts that add nothing to a page. One
    # that runs no others, and has no gap to fill, is not tried in a browser.
    idle_scripts: tuple[str, ...] = ()
    # False where the markup says what things are, so styles need no reading.
    reads_sheets: bool = True
    # Pairs of a pattern that tells a theme, and one for its idle scripts.
    idle_theme_scripts: tuple[tuple[str, str], ...] = ()
    # Patterns for the generator's scripts that may draw a menu or fill a gap,
    # but hold no text of the manual. A sample of their pages is rendered.
    stock_scripts: tuple[str, ...] = ()


def on_demand(module: str, function: str) -> Callable[..., Any]:
    """A generator's function whose module is imported when first called.

    The main process reads the profiles too, and has no use for lxml.
    """

    def call(*arguments: object) -> Any:
        loaded = import_module(f"extractor.generators.{module}")
        return getattr(loaded, function)(*arguments)

    return call
