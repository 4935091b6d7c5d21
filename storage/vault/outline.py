"""Where each section of a page stands, in the page and on the site."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from utils.records.compiled import Heading
from utils.text import alphanumeric


class SectionPlace(NamedTuple):
    """`heading_path` is a section's heading, after the headings above it.

    `fragment` is the site's id for the nearest of them that has one.
    """

    level: int = 0
    heading_path: tuple[str, ...] = ()
    fragment: str = ""


def outline(
    headings: Iterable[tuple[int, str]], on_site: Iterable[Heading] = ()
) -> list[SectionPlace]:
    """The place of the text before the first heading, and of each section.

    `headings` are levels and texts. They are matched with those `on_site` by
    their words, as the user may have added some.
    """
    fragments: dict[str, deque[str]] = defaultdict(deque)
    for heading in on_site:
        fragments[alphanumeric(heading.text)].append(heading.source_fragment)
    places, above = [SectionPlace()], [SectionPlace()]
    for level, text in headings:
        while above[-1].level >= level:
            above.pop()
        unused = fragments[alphanumeric(text)]
        fragment = (unused and unused.popleft()) or above[-1].fragment
        path = (*above[-1].heading_path, text)
        above.append(SectionPlace(level, path, fragment))
        places.append(above[-1])
    return places
