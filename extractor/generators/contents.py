"""Helpers for the readers of contents files.

The main process loads the readers but never calls them, so the parsers are
imported where they are used.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from utils.records.analysis import Listing, SiteIndex, Source
from utils.records.navigation import NavEntry, walk

# An object of a script, or an element of XML in the same shape.
Item = dict[str, Any]


def text_of(source: Source) -> str:
    from extractor.dom.parsing import decode

    return decode(source.body, source.content_type, source.url)


def literal(text: str, after: str = "") -> Any:
    """The first array or object of a script, or the first after a text."""
    import chompjs

    script = text[text.index(after) + len(after) :]
    return chompjs.parse_js_object(script, loader_kwargs={"strict": False})


def data_of(source: Source, after: str = "") -> Any:
    return literal(text_of(source), after)


def from_root(address: str, root: str = "../") -> str:
    """An address that starts from the manual's root, and not from its file."""
    return address if re.match(r"$|/|\w+:", address) else root + address


def string(text: str) -> str:
    """The one string that a script holds, as RoboHelp wraps its data."""
    quoted = text[text.index('"') : text.rindex('"') + 1]
    joined = "".join(line.removesuffix("\\") for line in quoted.splitlines())
    return str(json.loads(joined, strict=False))


def xml_item(body: bytes) -> Item:
    """The root's attributes, with its `tag`, `text` and child `items`."""
    from lxml import etree

    def item(element: Any) -> Item:
        return {
            "tag": element.tag.rpartition("}")[2],
            "text": (element.text or "").strip(),
            "items": [item(each) for each in element.iterchildren("*")],
            **element.attrib,
        }

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=True
    )
    root = etree.fromstring(body.lstrip(), parser)
    if root is None:
        raise ValueError("it is not XML")
    return item(root)


def plain(markup: str) -> str:
    """The plain text of a label that is given as HTML."""
    from extractor.dom.parsing import parse_html

    if "<" in markup or "&" in markup:
        return str(parse_html(markup).text_content())
    return markup


def tree(
    items: Iterable[Item],
    entry: Callable[[Item], NavEntry],
    below: str = "items",
) -> tuple[NavEntry, ...]:
    """Each item's entry, with those of the items under its key `below`."""
    return tuple(
        replace(
            entry(item), children=tree(item.get(below) or (), entry, below)
        )
        for item in items
    )


def listing(entries: Sequence[NavEntry], reader: str) -> Listing:
    """With the files that the entries go on in, for the same reader."""
    more = dict.fromkeys(each.more for each in walk(entries) if each.more)
    return Listing((), [SiteIndex(url, reader) for url in more], entries)
