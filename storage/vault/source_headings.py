"""Finds the address on the site for each section of a file."""

from collections import defaultdict, deque
from collections.abc import Sequence

from utils.records.compiled import Heading
from utils.text import alphanumeric


def source_fragments(
    titles: Sequence[str], headings: Sequence[Heading]
) -> list[str]:
    """The site's fragment for each heading, matched by its words."""
    known: dict[str, deque[str]] = defaultdict(deque)
    for heading in headings:
        words = alphanumeric(heading.text)
        known[words].append(heading.source_fragment)
    queues = (known[alphanumeric(title)] for title in titles)
    return [queue.popleft() if queue else "" for queue in queues]
