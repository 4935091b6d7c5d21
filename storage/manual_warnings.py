"""Signs that a manual was converted wrongly, and what its template drops."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from storage.db.manuals import Manual
from storage.mirror import Mirror
from storage.vault.plain_text.lines import plain_line
from utils.records.compiled import SLOT, CompiledPage
from utils.records.template import Drop, template_for
from utils.terminal import count

_SAMPLE_SIZE = 24
_FEWEST_PAGES = 3
_FEWEST_PAGES_TO_REPEAT = 5
_NEARLY_ALL = 0.9
_MANY = 0.25
# In UTF-8, so that a Japanese page counts as long with fewer characters.
_LONG_PAGE_BYTES = 5000
_SHORTEST_BLOCK_BYTES = 20
_CODE_BLOCK = re.compile(r"^[> ]*(```+).*?^[> ]*\1", re.MULTILINE | re.DOTALL)
_PICTURE = re.compile(r"!\[[^\]]*\]\(\)")
# Lines that give a page its structure repeat in any reference manual:
# headings, labels, and the head of a table.
_STRUCTURE = re.compile(
    r"^[> ]*(#+ .*|\*\*[^*]+\*\*|.*[:：]|<.*|\|.*\n[> ]*\|[-:| ]+)$",
    re.MULTILINE,
)
_Sample = dict[str, CompiledPage]


class ManualWarning(NamedTuple):
    """A reason to look at a manual. `pages` are keys of pages that show it."""

    manual: Manual
    kind: Literal["shared-title", "repeated-block", "no-headings"]
    reason: str
    pages: list[str]

    def __str__(self) -> str:
        return " ".join(f"{self.manual.name}: {self.reason}".split())


class ManualPages:
    """Each manual's pages, and a sample of them that is always the same."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        # Any first part of the pages in this order is a fair sample.
        by_page = mirror.manuals.by_page()
        self.manual_of = dict(sorted(by_page.items(), key=_scattered))
        self.titles = dict(mirror.db.rows("SELECT key, title FROM pages"))
        self.keys: dict[Manual, list[str]] = defaultdict(list)
        for key, manual in self.manual_of.items():
            self.keys[manual].append(key)

    def all_warnings(self) -> list[ManualWarning]:
        return [w for each in sorted(self.keys) for w in self.warnings(each)]

    def all_drops(self) -> dict[Manual, list[Drop]]:
        """The blocks that each manual's template removes, if it has any."""
        templates = self._mirror.templates.all()
        found = {}
        for manual in sorted(self.keys):
            layouts = template_for(templates, manual.root).layouts
            drops = {d.selector: d for each in layouts for d in each.drops}
            # A mistake is likeliest among those inside the content.
            if ranked := sorted(drops.values(), key=lambda d: not d.is_inside):
                found[manual] = ranked
        return found

    def warnings(self, manual: Manual) -> Iterator[ManualWarning]:
        keys = self.keys[manual]
        if len(keys) < _FEWEST_PAGES:
            return
        sample = {k: self._mirror.compiled(k) for k in keys[:_SAMPLE_SIZE]}
        yield from _shared_title(manual, {k: self.titles[k] for k in keys})
        yield from _repeated_block(manual, sample)
        yield from _no_headings(manual, sample)


def _scattered(page: tuple[str, Manual]) -> tuple[int, str]:
    return zlib.crc32(page[0].partition("/")[2].encode()), page[0]


def _of(number: int, manual: Manual) -> str:
    if manual.pages > _SAMPLE_SIZE:
        return f"{number} of {_SAMPLE_SIZE} sampled pages"
    return f"{number} of {count(manual.pages, 'page')}"


def _shared_title(
    manual: Manual, titles: dict[str, str]
) -> Iterator[ManualWarning]:
    title, number = Counter(titles.values()).most_common(1)[0]
    if number >= max(_FEWEST_PAGES, _MANY * len(titles)):
        pages = f"{number:,} of {count(len(titles), 'page')}"
        reason = f"{pages} share the title “{title[:80]}”"
        keys = [key for key in titles if titles[key] == title]
        yield ManualWarning(manual, "shared-title", reason, keys)


def _repeated_block(
    manual: Manual, sample: _Sample
) -> Iterator[ManualWarning]:
    holders = defaultdict(list)
    least = max(_FEWEST_PAGES_TO_REPEAT, _NEARLY_ALL * len(sample))
    for read, (key, page) in enumerate(sample.items(), 1):
        for line in _text_lines(page):
            holders[line].append(key)
        most = max(map(len, holders.values()), default=0)
        if most + len(sample) - read < least:
            return
    repeated = [line for line in holders if len(holders[line]) >= least]
    text = " ".join(plain_line(line.strip("-> ")) for line in repeated).strip()
    has_link = any("](" in line for line in repeated)
    if has_link or len(text.encode()) >= _SHORTEST_BLOCK_BYTES:
        keys = holders[repeated[0]]
        excerpt = text[:80] + "…" * (len(text) > 80)
        reason = f"“{excerpt}” still stands on {_of(len(keys), manual)}"
        yield ManualWarning(manual, "repeated-block", reason, keys)


def _text_lines(page: CompiledPage) -> dict[str, None]:
    """The page's lines without link targets, and a line for each picture."""
    text = _STRUCTURE.sub("", _CODE_BLOCK.sub("", SLOT.sub("", page.markdown)))
    lines = _PICTURE.sub("", text).split("\n")
    lines += [
        f"[{unquote(each.url.rpartition('/')[2])}]()"
        for each in page.references
        if each.kind == "image" and each.url.startswith("http")
    ]
    return dict.fromkeys(filter(None, map(str.strip, lines)))


def _no_headings(manual: Manual, sample: _Sample) -> Iterator[ManualWarning]:
    flat = [k for k, p in sample.items() if not p.headings[1:] and _is_long(p)]
    if len(flat) < _FEWEST_PAGES:
        return
    if 2 * len(flat) >= sum(map(_is_long, sample.values())):
        pages = _of(len(flat), manual)
        reason = f"{pages} are long and have no heading below the title"
        yield ManualWarning(manual, "no-headings", reason, flat)


def _is_long(page: CompiledPage) -> bool:
    """Code, tables and lists may rightly go on without a heading."""
    lines = _CODE_BLOCK.sub("", SLOT.sub("", page.markdown)).split("\n")
    prose = (x for x in lines if not x.startswith(("|", "<", "- ", " ")))
    return sum(len(line.encode()) for line in prose) >= _LONG_PAGE_BYTES
