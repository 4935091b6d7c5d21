"""What the crawler hands to the extractor, and what it gets back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from utils.records.compiled import CompiledPage, Flavor
from utils.records.navigation import NavEntry, Navigation, walk
from utils.records.template import Layout, ManualTemplate, TemplateUse

# The name of a `meta` in a rendering whose fragments were seen to be routes.
FRAGMENT_ROUTES = "docs2vault-routes"
# Stands for the digest of a style sheet that does not shape the Markdown, and
# is kept only so that `review` can show the page.
ONLY_SHOWN = "shown"

PageKind = Literal[
    "page", "index", "redirect", "not_found", "login", "maintenance", "wall"
]


class ScriptEffect(IntEnum):
    """What the scripts of a page may add to it."""

    NONE = 0
    # The same on every page that runs them, so one page's rendering is enough
    # for all.
    ALIKE = 1
    # They hold sentences or load data, so only its own rendering can tell.
    ANY = 2


class Source(Struct, frozen=True):
    """A page as fetched or rendered. `url` is its final address, and `plain`
    is what a rendering was made from. `refresh` is the header of that name."""

    url: str
    body: bytes
    content_type: str = "text/html"
    rendered: bool = False
    plain: "Source | None" = None
    refresh: str = ""


# Gives those of the files at these addresses that could be fetched.
FetchFiles = Callable[[Iterable[str]], Mapping[str, Source]]


class SheetsNeeded(Exception):
    """A page cannot be read without the files at these addresses.

    They are style sheets, or pictures that its drawings show.
    """


class ExtractOptions(Struct, frozen=True):
    """The settings that shape one page's Markdown.

    `keep_generated` also mirrors what profiles would skip, such as source
    listings and cross-reference tables. `explain` asks for an `Explanation`.
    """

    profile: str | None = None
    content_selectors: tuple[str, ...] = ()
    remove_selectors: tuple[str, ...] = ()
    flavor: Flavor = "portable"
    keep_generated: bool = False
    max_nesting: int = 1000
    explain: bool = False
    keep_text: tuple[str, ...] = ()
    always_save: bool = False
    has_steps: bool = False
    keep_selectors: tuple[str, ...] = ()
    # Pairs of a selector and what its matches are, narrowest setting first.
    treat_as: tuple[tuple[str, str], ...] = ()
    learn_template: bool = True


class ManualContext(Struct, frozen=True):
    """What the mirror already knows that bears on one page.

    `templates` are those of each manual that the page may belong to. The page
    is not converted if its extraction has the fingerprint `known_extraction`.
    """

    templates: dict[str, ManualTemplate] = {}
    known_extraction: int = 0


class SiteIndex(Struct, frozen=True):
    """A file that may list pages, and the name of the reader for it."""

    url: str
    reader: str


class Listing(NamedTuple):
    """What a site index names. Addresses may be relative to the index.

    `contents` are pages too, in the order, groups and words of a menu.
    `dates` tell when pages last changed. One that `is_partial` names only
    the pages that lead to the rest.
    """

    pages: Sequence[str] = ()
    indexes: Sequence[SiteIndex] = ()
    contents: Sequence[NavEntry] = ()
    dates: Mapping[str, str] = {}
    is_partial: bool = False

    @property
    def contents_urls(self) -> list[str]:
        return [each.url for each in walk(self.contents) if each.url]


# Gets the file, and the most bytes that it may unpack from it.
Reader = Callable[[Source, int], Listing]


class Explanation(Struct, frozen=True):
    """How the content was found, in lines for a person to read.

    `candidates` start with a selector that works in `content_selectors`.
    `removed` pairs each rule with the start of the text that it took out.
    """

    content_rule: str
    candidates: tuple[str, ...] = ()
    removed: tuple[tuple[str, str], ...] = ()
    layout: Layout = Layout()


class Analysis(Struct, frozen=True):
    """Everything that is learned from one page.

    `links` maps a discovery source (anchor, rel, frame, navigation) to http(s)
    URLs without fragments, each once, in page order. `skipped` are the URLs
    that the profile says not to fetch; they are not in `links`.
    `script_group` is empty when the page runs no script. `compiled` is set
    when `kind` is "page", `redirect` when it is "redirect". `manual` is the
    URL of the folder that holds the page's manual.
    `sheets` has the digest of each style sheet that the page asked for.
    """

    kind: PageKind
    profile: str = ""
    language: str = ""
    manual: str = ""
    links: dict[str, tuple[str, ...]] = {}
    skipped: tuple[str, ...] = ()
    indexes: tuple[SiteIndex, ...] = ()
    navigation: Navigation = Navigation()
    redirect: str = ""
    script_group: str = ""
    empty_shell: bool = False
    compiled: CompiledPage | None = None
    explanation: Explanation | None = None
    # Like `links`, but they may not exist. Those of `file` are no pages.
    guesses: dict[str, tuple[str, ...]] = {}
    edition: str = ""
    title: str = ""
    sheets: dict[str, str] = {}
    canonical: str = ""
    # The scripts that must be read to know their effect, and the effect of
    # all the others.
    script_urls: tuple[str, ...] = ()
    script_effect: ScriptEffect = ScriptEffect.NONE
    template_use: TemplateUse = TemplateUse()
