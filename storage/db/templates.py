"""Each manual's template, and what each kept page was converted with."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import msgpack

from storage.db.database import Store
from storage.db.meta import Meta
from storage.db.packing import pack, unpack
from storage.db.sources import KeptSource
from utils.records.analysis import Analysis
from utils.records.template import (
    ENOUGH_PAGES,
    ManualTemplate,
    TemplateUse,
    template_for,
)
from utils.text import fingerprint
from utils.urls import page_key

# A profile leaves less to learn, so fewer of its pages are read.
_SAMPLE_SIZE = 32
_SAMPLE_SIZE_WITH_PROFILE = 16
_PAGES_SEARCHED_FOR_SHAPES = 2000
_MAX_SHAPES = 6
_PAGES_OF_EACH_SHAPE = 5
# Longer pages are sampled only if there are too few others.
_LONG_PAGE = 300_000
# Above any checksum, so that long pages are the last to be sampled.
_RANK_OF_LONG_PAGES = 1 << 32
_NOT_LEAVING = (
    "key NOT IN (SELECT key FROM changes WHERE change IN ('gone', 'moved'))"
)


class SampledPage(NamedTuple):
    """A page to learn from. `version` changes with its source."""

    key: str
    version: int
    is_drawn: bool
    layout: int
    has_profile: bool
    is_long: bool


class StoredSample(NamedTuple):
    """The versions of the pages that a template was `learnt_from`, and of
    those that it was last `checked` against."""

    learnt_from: list[int]
    checked: list[int]


class TemplateStore(Store):
    """Templates are stored by the key of their manual's folder. The manuals
    that are too small to learn from share one, under their host's name."""

    _loaded: dict[str, ManualTemplate] | None = None

    def all(self) -> dict[str, ManualTemplate]:
        if self._loaded is None:
            rows = self._db.rows("SELECT manual, template FROM templates")
            self._loaded = {m: unpack(t, ManualTemplate) for m, t in rows}
        return self._loaded

    def for_url(self, url: str) -> dict[str, ManualTemplate]:
        """The templates of the manuals that a page at this URL may be in."""
        key = page_key(url)
        return {m: t for m, t in self.all().items() if key.startswith(m)}

    def of_page(self, key: str) -> ManualTemplate:
        manual = self._db.get("conversions", "manual", key=key)
        return template_for(self.all(), manual or "")

    def save(
        self, manual: str, template: ManualTemplate, sample: StoredSample
    ) -> None:
        versions = msgpack.encode(sample)
        self._db.put("templates", manual, pack(template), versions)
        self.all()[manual] = template

    def delete(self, manual: str) -> None:
        self._db.delete("templates", manual=manual)
        self.all().pop(manual, None)

    def stored_sample(self, manual: str) -> StoredSample:
        if stored := self._db.get("templates", "sample", manual=manual):
            return msgpack.decode(stored, type=StoredSample)
        return StoredSample([], [])

    @property
    def needs_review(self) -> bool:
        """Whether pages came or went since the templates were checked."""
        return bool(self._db.get_meta(Meta.TEMPLATES_NEED_REVIEW))

    def set_needs_review(self, value: bool) -> None:
        self._db.set_meta(Meta.TEMPLATES_NEED_REVIEW, value)

    def note_page(
        self,
        key: str,
        kept: KeptSource,
        is_drawn: bool,
        analysis: Analysis,
        settings: int,
        may_be_sampled: bool,
    ) -> str:
        """Record how a page was just converted, and return its manual."""
        source = kept.best if is_drawn else kept.fetched
        manual = page_key(analysis.manual or source.url)
        # Without the host, so that the sample is the same on any server.
        rank = zlib.crc32(key.partition("/")[2].encode())
        if len(source.body) > _LONG_PAGE:
            rank += _RANK_OF_LONG_PAGES
        version = (str(rank), str(zlib.crc32(source.body)), analysis.profile)
        use = analysis.template_use
        self._db.put(
            "conversions",
            key,
            manual,
            (0 if key == manual else rank) if may_be_sampled else None,
            fingerprint(*version),
            is_drawn,
            bool(analysis.profile),
            settings,
            use.layout,
            use.extraction,
            msgpack.encode(use),
        )
        self.set_needs_review(True)
        return manual

    def manuals_to_learn(self) -> list[str]:
        """Each manual that is large enough, and the hosts of the others."""
        sizes = self._db.rows(
            "SELECT manual, count(*) FROM conversions WHERE rank NOTNULL "
            f"AND {_NOT_LEAVING} GROUP BY manual"
        )
        manuals = {
            manual if size >= ENOUGH_PAGES else manual.partition("/")[0]
            for manual, size in sizes
        }
        return sorted(manuals)

    def sample(self, manual: str) -> list[SampledPage]:
        """Pick the pages to learn from. The crawl's order has no effect."""
        where = "manual = ?1" if "/" in manual else "instr(key, ?1 || '/') = 1"
        pages: list[SampledPage] = []
        by_shape: dict[int, list[SampledPage]] = defaultdict(list)
        for *row, use in self._db.rows(
            "SELECT key, version, is_drawn, layout, has_profile, rank >= ?3, "
            f"template_use FROM conversions WHERE {where} AND rank NOTNULL "
            f"AND {_NOT_LEAVING} ORDER BY rank, key LIMIT ?2",
            manual,
            _PAGES_SEARCHED_FOR_SHAPES,
            _RANK_OF_LONG_PAGES,
        ):
            pages.append(SampledPage(*row))
            shape = msgpack.decode(use, type=TemplateUse).shape
            by_shape[shape].append(pages[-1])
        is_known = all(page.has_profile for page in pages)
        size = _SAMPLE_SIZE_WITH_PROFILE if is_known else _SAMPLE_SIZE
        sample = pages[:size]
        # A layout that few pages have needs some pages of its own.
        shapes = sorted(by_shape.values(), key=len, reverse=True)
        for alike in shapes[:_MAX_SHAPES]:
            if len(alike) >= ENOUGH_PAGES:
                sample += alike[:_PAGES_OF_EACH_SHAPE]
        return list(dict.fromkeys(sample))

    def outdated_pages(self) -> Iterator[str]:
        """The pages that their manual's present template might change."""
        digests = {
            id(t): (t.digest(), t.digest(all_drops=False))
            for t in self.all().values()
        }
        for key, manual, stored in self._db.rows(
            "SELECT key, manual, template_use FROM conversions "
            f"WHERE rank NOTNULL AND {_NOT_LEAVING}"
        ):
            use = msgpack.decode(stored, type=TemplateUse)
            template = template_for(self.all(), manual)
            if use.digest not in digests.get(id(template), (0,)) or (
                not use.agrees_with(template.repeated)
            ):
                yield key

    def settings_of_pages(self) -> list[tuple[str, str, int | None]]:
        """Each kept page's key and URL, and what its settings were."""
        return self._db.rows(
            "SELECT key, url, settings FROM sources LEFT JOIN conversions "
            "USING (key) WHERE reader = '' "
            "UNION ALL SELECT key, url, NULL FROM refused_sources"
        ).fetchall()

    def extraction_of(self, key: str) -> int:
        """The fingerprint of what the stored page was converted from."""
        tables = "conversions JOIN pages USING (key)"
        return self._db.get(tables, "extraction", key=key) or 0

    def forget_results(self) -> None:
        """Every template is to be learnt, and every page converted, anew."""
        self._db.run("UPDATE conversions SET extraction = 0")
        nothing = msgpack.encode(StoredSample([], []))
        self._db.run("UPDATE templates SET sample = ?", nothing)
