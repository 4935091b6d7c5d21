"""A converted page before linking: Markdown with slots, like an object file.

A slot is a kind letter and an index between two Unicode noncharacters. The
parser replaces those two characters in a page's own text, so only the
converter can make a slot.

r   a link or image destination: `references[index]`
a   an anchor within a line: `anchors[index].markup`, or nothing
b   an anchor alone on its line, after any list or quote prefix, and followed
    by an empty line; both lines go when nothing points at it
"""

import re
from collections.abc import Callable, Container
from typing import Literal

from msgspec import Struct

SLOT_OPEN = "\ufdd0"
SLOT_CLOSE = "\ufdd1"
EMBEDDED = "embedded:"

Flavor = Literal["portable", "obsidian"]

SLOT = re.compile(f"{SLOT_OPEN}([rab])(\\d+){SLOT_CLOSE}")


class Reference(Struct, frozen=True, array_like=True):
    """Something that a page links to or shows.

    `url` is absolute and has no fragment, except for the route of a
    hash-routed site; or it is `embedded:` and a key of the page's `embedded`.
    `fragment` is as the site spelled it, without `#`.
    """

    url: str
    fragment: str = ""
    kind: Literal["link", "image", "download"] = "link"


class Anchor(Struct, frozen=True, array_like=True):
    """A place in a page that links may point at.

    `names` are the ids it had on the site. `fragment` is what a link to it
    puts after `#`, not yet percent-encoded. `markup` fills its slot when
    something points at it; an anchor that needs none has no slot.
    """

    names: tuple[str, ...]
    fragment: str
    markup: str = ""


class Heading(Struct, frozen=True, array_like=True):
    """A Markdown heading, and the fragment that reaches it on the site."""

    level: int
    text: str
    source_fragment: str = ""


class Doubt(Struct, frozen=True, array_like=True):
    """Text that a `rule` left out, and the `setting` that would keep it."""

    rule: str
    text: str
    setting: str


class CompiledPage(Struct, frozen=True):
    """A converted page, whose links and anchors are still slots.

    `lost_text` holds pieces of the content that the Markdown lacks.

    `copyright` is the line that was removed as chrome, in plain text.
    """

    title: str
    markdown: str
    references: tuple[Reference, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    headings: tuple[Heading, ...] = ()
    embedded: dict[str, bytes] = {}
    lost_text: tuple[str, ...] = ()
    copyright: str = ""
    doubts: tuple[Doubt, ...] = ()

    def fill(
        self,
        destination: Callable[[Reference], str],
        wanted_anchors: Container[int] = (),
    ) -> str:
        """The finished Markdown."""
        destinations = [destination(each) for each in self.references]
        pieces = SLOT.split(self.markdown)
        done = [pieces[0]]
        for at in range(1, len(pieces), 3):
            kind, number, after = pieces[at : at + 3]
            index = int(number)
            if kind == "r":
                done.append(destinations[index])
            elif index in wanted_anchors:
                done.append(self.anchors[index].markup)
            elif kind == "b":
                done[-1] = done[-1][: done[-1].rfind("\n") + 1]
                after = "".join(after.split("\n", 2)[2:])
            done.append(after)
        text = "".join(done)
        # A slot on the last line has its empty line ahead of it.
        return text[:-1] if text.endswith("\n\n") else text


def slot(kind: Literal["r", "a", "b"], index: int) -> str:
    return f"{SLOT_OPEN}{kind}{index}{SLOT_CLOSE}"
