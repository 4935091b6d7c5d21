"""TypeDoc. Since 0.25 a script draws its sidebar."""

import base64
import json

from extractor.generators.contents import Item, string, text_of, tree
from extractor.generators.profile import IndexFile, Profile
from utils.inflate import inflate
from utils.records.analysis import Listing, Source
from utils.records.navigation import NavEntry

TYPEDOC = Profile(
    name="typedoc",
    detect=("div.tsd-page-title",),
    navigation=("nav.tsd-navigation",),
    root=(r"^script (.*?)assets/(?:js/)?main\.js",),
    index_files=(
        IndexFile(
            "assets/navigation.js",
            "typedoc-contents",
            r"^script .*\bassets/navigation\.js",
        ),
    ),
    stock_scripts=(
        r"^script .*assets/(js/)?(main|icons|search|navigation|hierarchy)\.js",
    ),
)


def read_typedoc_contents(source: Source, limit: int) -> Listing:
    """Compressed JSON in base 64, which was a data URL before 0.27."""
    packed = base64.b64decode(string(text_of(source)).rpartition(",")[2])

    def entry(item: Item) -> NavEntry:
        path = item.get("path")
        return NavEntry(item["text"], f"../{path}" if path else "")

    items = json.loads(inflate(packed, limit))
    return Listing(contents=tree(items, entry, "children"))
