"""How an element looks, as far as that says what it is."""

from typing import NamedTuple

from lxml.html import HtmlElement

MEDIUM = 16.0
# Attributes that are set before any rewrite. The first marks an element that
# is not displayed, and the second a line that is set as a heading.
HIDDEN = "vault-hidden"
HEADLINE = "vault-headline"


class PseudoElement(NamedTuple):
    """The `content` of a `::before` or `::after`, as the sheet writes it."""

    content: str
    counters: tuple[str, ...]
    is_block: bool
    picture: str


class Style(NamedTuple):
    """The computed look of one element. Lengths are in pixels."""

    # The element's tag in the page. A rewrite that knew better has changed it.
    tag: str = ""

    # These pass to the elements inside.
    size: float = MEDIUM
    weight: int = 400
    italic: bool = False
    struck: bool = False
    underlined: bool = False
    # "#rrggbb", or "" where no rule gives a colour.
    colour: str = ""
    monospace: bool = False
    # The font's name, if it draws signs in the place of letters.
    symbols: str = ""
    list_marker: str = ""
    white_space: str = "normal"
    clickable: bool = False
    # From the page's edge to the text, and on from there for its first line.
    indent: float = 0
    first_line: float = 0

    display: str = "inline"
    hidden: bool = False
    # Whether it shows depends on the window's width or the colour scheme.
    varies: bool = False
    # Its items are flex or grid items: "row" or "column".
    flow: str = ""
    floats_right: bool = False
    # It lies over the text, and takes no room in it.
    is_lifted: bool = False
    # It stays in the window while the page scrolls.
    is_pinned: bool = False
    # "sup" or "sub". Badges are moved as well, so an offset is no proof.
    shift: str = ""
    is_offset: bool = False
    margins: tuple[float, float] = (0, 0)
    padding: tuple[float, float] = (0, 0)
    background: str = ""
    # How many of its four sides have a border.
    borders: int = 0
    # The address of its background picture.
    picture: str = ""
    is_tiled: bool = False
    # Its width and height. The height is 0 unless a rule sets it.
    box: tuple[float, float] = (0, 0)
    # Its `counter-reset`, `counter-increment` and `counter-set`, if any.
    counters: tuple[str, ...] = ()
    before: PseudoElement | None = None
    after: PseudoElement | None = None
    # The properties that paint it, if it is part of a drawing.
    paint: tuple[tuple[str, str], ...] = ()
    keeps_with_next: bool = False
    # Word's `mso-list`: an item's level, or "ignore" around its marker.
    word_list: str = ""

    @property
    def bold(self) -> bool:
        return self.weight >= 600

    @property
    def is_framed(self) -> bool:
        """Whether it has a border, or a background other than white."""
        return bool(self.borders) or self.background not in ("", "#ffffff")

    @property
    def is_drawn(self) -> bool:
        """Whether it has a border or any background colour."""
        return bool(self.borders or self.background)


PLAIN = Style()


class Styles(dict[HtmlElement, Style]):
    """The style of each element, in page order. The default is `PLAIN`.

    `generated` holds the text that the sheets write before and after elements.
    """

    def __init__(self) -> None:
        self.generated: dict[HtmlElement, tuple[str, str]] = {}

    def __missing__(self, element: HtmlElement) -> Style:
        return PLAIN
