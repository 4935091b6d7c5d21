"""From a sample of a manual's pages to the manual's template."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from extractor.main_content.template_lookup import pattern_of, text_fingerprint
from extractor.main_content.title_tag import heading_text, site_key
from extractor.main_content.vocabulary import WEAK_REASONS
from extractor.template import counting
from extractor.template.counting import LayoutSample
from extractor.template.drops import DropLearner
from extractor.template.sample_page import SamplePage
from extractor.template.slots import SlotFinder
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
        sample = LayoutSample(group)
        # A first heading that most pages share is the title of none.
        found = sample.frequencies(_first_headings).items()
        common = {key for key, (_, share) in found if share >= 0.6}
        layouts.append(replace(_learn_layout(sample, common), marks=marks))
        repeated |= {text_fingerprint("heading", key) for key in common}
        repeated |= {*_theme_texts(sample), *_site_names(sample)}
        repeated.add(text_fingerprint("manual", ""))
    if layouts and are_drawn:
        repeated.add(text_fingerprint("drawn", ""))
    return ManualTemplate(tuple(layouts), frozenset(repeated))


def _learn_layout(sample: LayoutSample, common_headings: set[str]) -> Layout:
    """Finds the title first, then the text, then the chrome around both."""
    pages, finder = sample.pages, SlotFinder(sample)
    has_profile = pages[0].is_by_profile
    title = "" if has_profile else finder.title()
    column = "" if has_profile else finder.column()
    for page in pages:
        _place(page, title, column, common_headings)
    is_moved = any(page.heading is not page.found_heading for page in pages)
    if is_moved and not has_profile:
        sample.count_items()
    learnt = DropLearner(sample)
    has_text = sample.share_of(filter(_has_own_text, pages)) >= 0.5
    content = finder.content() if has_text and not has_profile else ""
    slots = {page: _slot_of(page, content) for page in pages}
    drops = tuple(
        replace(drop, is_inside=_is_ever_inside(drop.selector, slots))
        for drop in learnt.drops
    )
    if has_profile:
        # The profile's own selectors remove the rest.
        inner = (drop for drop in drops if drop.reason not in WEAK_REASONS)
        return Layout(drops=tuple(drop for drop in inner if drop.is_inside))
    # The finder may remove chrome that no drop describes.
    needs_finder = any(
        judgement.reason == page.votes.get(block, "")
        or page.items_in(block)[0].vote not in ("", *WEAK_REASONS)
        for page, slot in slots.items()
        for block, judgement in learnt.judged[page].items()
        if page.spans[block][0] in slot
        and not all(item.is_dropped for item in page.items_in(block))
    )
    return Layout((), content, title, drops, needs_finder)


def _place(
    page: SamplePage, title: str, column: str, common_headings: set[str]
) -> None:
    """Sets the page's heading and its column of text, by their selectors."""
    holders = page.select(column)[:1] if column else page.parts
    if spans := [page.spans[e] for e in holders if e in page.spans]:
        page.column = range(spans[0].start, spans[-1].stop)
    slots = [] if title in ("", TITLE_TAG) else page.select(title)[:1]
    found = page.first_heading if page.is_by_profile else page.found_heading
    for heading in filter(page.span_of, (*slots, found)):
        is_common = letters(heading_text(heading)) in common_headings
        if page.is_front or not is_common:
            page.heading = heading
            return


def _theme_texts(sample: LayoutSample) -> Iterator[int]:
    """The fingerprints of the lines that belong to the theme."""
    of_theme: Counter[int] = Counter()
    anywhere: Counter[int] = Counter()
    for page in sample.pages:
        names, found = counting.names_of(page), set()
        for item in page.items:
            is_voted = item.vote and item.pattern_share >= counting.ALL
            if (is_voted or item.is_theme) and item.kind in ("text", "code"):
                exact = text_fingerprint("text", item.text)
                pattern = pattern_of(item.text, names)
                found |= {exact, text_fingerprint("pattern", pattern)}
                anywhere[exact] = item.count
        of_theme.update(found)
    return (e for e, n in of_theme.items() if n > 1 and 2 * n >= anywhere[e])


def _site_names(sample: LayoutSample) -> Iterator[int]:
    """The fingerprints of the parts of `<title>` that most pages have.

    A colon also follows a kind of page, as in "Class: Shelf". So a name
    before a colon counts only if it stands alone somewhere.
    """
    sure = sample.link_texts | {
        site_key(part)
        for title in (page.title for page in sample.pages)
        for part in (title.text, *title.parts, title.weak_parts[-1])
    }
    found = sample.frequencies(lambda page: sure & {*page.title.site_keys})
    sites = tuple(k for k, (_, share) in found.items() if k and share > 0.5)
    yield from (text_fingerprint("site", name) for name in sites)

    def heading_names_site(page: SamplePage) -> bool:
        key = site_key(heading_text(page.heading))
        return key.startswith(sites) or key.endswith(sites)

    if sample.share_of(filter(heading_names_site, sample.pages)) > 0.5:
        yield text_fingerprint("affix", "")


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
