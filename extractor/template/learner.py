"""From a sample of a manual's pages to the manual's template."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from extractor.main_content.template_lookup import pattern_of, text_fingerprint
from extractor.main_content.title_tag import heading_text, site_key
from extractor.main_content.vocabulary import WEAK_REASONS
from extractor.template import counting
from extractor.template.drops import DropLearner
from extractor.template.sample_page import SamplePage
from extractor.template.slots import Role, SlotFinder
from utils.records.template import TITLE_TAG, Layout, ManualTemplate
from utils.text import letters


def learn_template(
    pages: Sequence[SamplePage], are_drawn: bool
) -> ManualTemplate:
    """`are_drawn` says that most of the pages are renderings."""
    # Copies of one page would make all of its text look repeated.
    distinct = {
        tuple(item.key for item in page.items if not item.vote): page
        for page in reversed(pages)
    }
    layouts, repeated = [], set()
    for marks, group in counting.group_by_layout([*distinct.values()][::-1]):
        learner = _LayoutLearner(counting.LayoutSample(group))
        layouts.append(replace(learner.learn(), marks=marks))
        repeated |= {text_fingerprint("manual", ""), *learner.repeated()}
    if layouts and are_drawn:
        repeated.add(text_fingerprint("drawn", ""))
    return ManualTemplate(tuple(layouts), frozenset(repeated))


class _LayoutLearner:
    """Finds the title first, then the text, then the chrome around both."""

    def __init__(self, sample: counting.LayoutSample) -> None:
        self._sample, self._pages = sample, sample.pages
        self._slots = SlotFinder(sample)
        self._is_by_profile = self._pages[0].is_by_profile
        self._title = "" if self._is_by_profile else self._slots.title()
        column = "" if self._is_by_profile else self._slots.column()
        # A first heading that most pages share is the title of none.
        found = sample.frequencies(_first_headings).items()
        self._common_headings = {k for k, (_, share) in found if share >= 0.6}
        for page in self._pages:
            self._place(page, column)
        is_moved = any(p.heading is not p.found_heading for p in self._pages)
        if is_moved and not self._is_by_profile:
            sample.count_items()
        self._drops = DropLearner(sample)

    def _place(self, page: SamplePage, column: str) -> None:
        """Sets the page's heading and its column of text."""
        holders = page.select(column)[:1] if column else page.parts
        if spans := [page.spans[e] for e in holders if e in page.spans]:
            page.column = range(spans[0].start, spans[-1].stop)
        is_slot = self._title not in ("", TITLE_TAG)
        for heading in (
            *(page.select(self._title)[:1] if is_slot else ()),
            page.first_heading if self._is_by_profile else page.found_heading,
        ):
            is_common = letters(heading_text(heading)) in self._common_headings
            if page.span_of(heading) and (page.is_front or not is_common):
                page.heading = heading
                return

    def learn(self) -> Layout:
        content = ""
        with_text = self._sample.share_of(filter(_has_own_text, self._pages))
        if not self._is_by_profile and with_text >= 0.5:
            roles = {page: list(self._roles(page)) for page in self._pages}
            content = self._slots.content(roles)
        slots = {page: _slot_of(page, content) for page in self._pages}
        drops = [
            replace(drop, is_inside=_is_ever_inside(drop.selector, slots))
            for drop in self._drops.drops
        ]
        if self._is_by_profile:
            # The profile's own selectors remove the rest.
            inner = (d for d in drops if d.reason not in WEAK_REASONS)
            return Layout(drops=tuple(d for d in inner if d.is_inside))
        needs_finder = self._needs_finder(slots)
        return Layout((), content, self._title, tuple(drops), needs_finder)

    def _roles(self, page: SamplePage) -> Iterator[Role]:
        for at, item in enumerate(page.items):
            if at in self._drops.covered[page]:
                yield "dropped"
            elif at in page.span_of(page.heading):
                yield "title"
            elif item.vote or at in self._drops.theme_items[page]:
                yield "chrome"
            else:
                yield "content"

    def _needs_finder(self, slots: dict[SamplePage, range]) -> bool:
        """Whether the finder removes chrome that no drop describes."""
        return any(
            judgement.reason == page.votes.get(block, "")
            or page.items_in(block)[0].vote not in ("", *WEAK_REASONS)
            for page, slot in slots.items()
            for block, judgement in self._drops.judged[page].items()
            if page.spans[block][0] in slot
            and not self._drops.covered[page].issuperset(page.spans[block])
        )

    def repeated(self) -> Iterator[int]:
        """The fingerprints of the texts that belong to the theme."""
        of_theme: Counter[int] = Counter()
        anywhere: Counter[int] = Counter()
        for page in self._pages:
            names, found = counting.names_of(page), set()
            for at, item in enumerate(page.items):
                is_voted = item.vote and item.pattern_share >= counting.ALL
                is_theme = is_voted or at in self._drops.theme_items[page]
                if is_theme and item.kind in ("text", "code"):
                    exact = text_fingerprint("text", item.text)
                    pattern = pattern_of(item.text, names)
                    found |= {exact, text_fingerprint("pattern", pattern)}
                    anywhere[exact] = item.count
            of_theme.update(found)
        for text, count in of_theme.items():
            if count > 1 and 2 * count >= anywhere[text]:
                yield text
        for heading in self._common_headings:
            yield text_fingerprint("heading", heading)
        sites = tuple(self._site_names())
        yield from (text_fingerprint("site", name) for name in sites)
        keys = {p: site_key(heading_text(p.heading)) for p in self._pages}
        with_name = (
            page
            for page, key in keys.items()
            if key.startswith(sites) or key.endswith(sites)
        )
        if self._sample.share_of(with_name) > 0.5:
            yield text_fingerprint("affix", "")

    def _site_names(self) -> Iterator[str]:
        """The parts of `<title>` that most pages have.

        A colon also follows a kind of page, as in "Class: Shelf". So a name
        before a colon counts only if it stands alone somewhere.
        """
        sure = self._sample.link_texts | {
            site_key(part)
            for title in (page.title for page in self._pages)
            for part in (title.text, *title.parts, title.weak_parts[-1])
        }
        found = self._sample.frequencies(lambda page: page.title.site_keys)
        for key, (_, share) in found.items():
            if key and share > 0.5 and key in sure:
                yield key


def _first_headings(page: SamplePage) -> set[str]:
    headings = (page.found_heading, page.first_heading)
    return {letters(heading_text(each)) for each in headings} - {""}


def _has_own_text(page: SamplePage) -> bool:
    return any(item.kind != "link" and item.share < 0.5 for item in page.items)


def _slot_of(page: SamplePage, content: str) -> range:
    matches = page.select(content)[:1] if content else ()
    return page.spans.get(matches[0], page.column) if matches else page.column


def _is_ever_inside(selector: str, slots: dict[SamplePage, range]) -> bool:
    return any(
        span and span[0] in slot
        for page, slot in slots.items()
        for span in map(page.spans.get, page.select(selector))
    )
