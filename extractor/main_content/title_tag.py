"""Separates the page's name from the site's name in `<title>`."""

import re
from functools import cached_property, partial
from itertools import combinations

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.canonical import HEADINGS
from extractor.dom.selecting import visible_text
from extractor.dom.tree import is_inside, raw_text
from extractor.main_content.template_lookup import TemplateLookup
from extractor.main_content.vocabulary import EDITION
from utils.text import letters

_SEPARATOR = re.compile(r"\s+(?:[-–—―|·•»«/:]|::|--)\s+|\s*[｜|]\s*")
# These part a site's name from the page's on some sites, and not on others.
_WEAK_SEPARATOR = re.compile(
    rf"{_SEPARATOR.pattern}|(?<!:):\s+|：\s*|\s+\((?=.*\)$)"
)
_SEPARATOR_AT_END = re.compile(r"\s+[-–—―|｜·•»:]+$|^[-–—―|｜·•»:]+\s+")
# As in "Shelf (Depot 1.0 API)", and unlike "open(2)".
_RELEASE = re.compile(r" \([^()]*(\d\.\d|\bAPI\b)[^()]*\)$")
_VERSION = re.compile(r" \(v?\d+(\.\d+)+\)")
_VERSION_NUMBER = re.compile(r"(?<=[ v])\d+(\.\d+)+")
_NUMBERING = re.compile(r"^(chapter|appendix|section)?\d*")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]+")
_DECLARED_SITE = XPath("string(head/meta[@property='og:site_name']/@content)")
_MOST_PARTS = 8
LONGEST = 300
SAME_START, LATER_PART, NEAR = 5, 4, 2
_PERMALINK_MARKS = re.compile("[¶#§\\s\u200b\ue000-\uf8ff]+$")


def _key(text: str) -> str:
    return _NUMBERING.sub("", letters(text)) or letters(text)


def _without_edition(text: str) -> str:
    return EDITION.sub("", _VERSION.sub("", text))


def site_key(text: str) -> str:
    """The same for every edition and version of a site's name."""
    return letters(_VERSION_NUMBER.sub("", EDITION.sub("", text)))


def heading_text(heading: HtmlElement | None) -> str:
    """A heading's text without the sign of its permalink, or ""."""
    text = "" if heading is None else visible_text(heading)
    return _PERMALINK_MARKS.sub("", text)


def title_text(heading: HtmlElement) -> str:
    """A title may be a picture of its words, which `alt` then gives."""
    pictured = " ".join(heading.xpath(".//img/@alt"))
    return heading_text(heading) or " ".join(pictured.split())


class DocumentTitle:
    """A `<title>`, which names the page, the site, and perhaps an edition."""

    def __init__(
        self, document: HtmlElement, template: TemplateLookup
    ) -> None:
        titles = (e for e in document.iter("title") if not is_inside(e, "svg"))
        text = next(map(raw_text, titles), "")
        self.text = " ".join(text.split())[:LONGEST]
        self.template = template
        names = dict.fromkeys((self.text, *self.parts, *self.weak_parts))
        # The keys of the parts, any of which may be the site's name.
        self.site_keys = list(map(site_key, names))
        is_site = partial(template.has, "site")
        self._site_names = set(filter(is_site, self.site_keys))
        self._site_names |= {site_key(_DECLARED_SITE(document))} - {""}

    @cached_property
    def _likenesses(self) -> dict[str, int]:
        """The score of each run of the title's parts, by the run's key."""
        parts = list(map(_without_edition, self.weak_parts))
        scores: dict[str, int] = {}
        for start, end in combinations(range(len(parts) + 1), 2):
            key = _key("".join(parts[start:end]))
            scores.setdefault(key, LATER_PART if start else SAME_START)
        return scores

    def likeness(self, text: str) -> int:
        """How much a line is like the title: one of the three scores, or 0."""
        key, known = _key(_without_edition(text)), self._likenesses
        if not key or self._is_site(text):
            return 0
        if key in known:
            return known[key]
        starts = [each for each in known if known[each] == SAME_START]
        pairs = (sorted((key, start), key=len) for start in starts)
        is_near = any(a in b and 2 * len(a) >= len(b) for a, b in pairs)
        # As "Class Box" is to "Box".
        names = [letters(name) for name in _NAME.findall(text)]
        is_labelled = 0 < len(names) <= 2 and names[-1] in starts
        return NEAR if is_near or is_labelled else 0

    def is_part(self, text: str) -> bool:
        return self.likeness(text) >= LATER_PART

    @cached_property
    def weak_parts(self) -> list[str]:
        """The parts if a colon or a bracket also separates them."""
        return _WEAK_SEPARATOR.split(self.text)[:_MOST_PARTS]

    @cached_property
    def parts(self) -> tuple[str, ...]:
        parts = _SEPARATOR.split(_RELEASE.sub("", self.text))[:_MOST_PARTS]
        names = (" ".join(EDITION.sub("", part).split()) for part in parts)
        return tuple(filter(None, names))

    @cached_property
    def own_part(self) -> str:
        """The text less the site's name and edition. It may be empty."""
        text = " ".join(EDITION.sub("", _RELEASE.sub("", self.text)).split())
        text = _SEPARATOR_AT_END.sub("", text)
        if self._is_site(text):
            return ""
        start, end = self.span_without_site(text)
        gaps = list(_SEPARATOR.finditer(text))
        is_whole = (start, end) == (0, len(text))
        if gaps and is_whole and not self.template.has("manual"):
            # With no other pages to tell, the last part is the likeliest.
            end = gaps[-1].start()
        own = text[start:end]
        return "" if self._is_site(own) else own

    def span_without_site(self, text: str) -> tuple[int, int]:
        """Where a text starts and ends, less the site's name at its ends."""
        start, end = 0, len(text)
        gaps = list(_WEAK_SEPARATOR.finditer(text))
        for gap in reversed(gaps):
            rest = text[start : gap.start()]
            if self._is_site(text[gap.end() : end]) and letters(rest):
                end = gap.start()
        for gap in gaps:
            rest = "" if "(" in gap[0] else text[gap.end() : end]
            if self._is_site(text[start : gap.start()]) and letters(rest):
                start = gap.end()
        return start, end

    def _is_site(self, text: str) -> bool:
        return site_key(text) in self._site_names

    def of_page(self, content: HtmlElement) -> str:
        """The title without the site's name or edition."""
        heading = heading_text(next(content.iter(*HEADINGS), None))
        if self.is_part(heading):
            return EDITION.sub("", heading).strip() or heading
        return self.own_part or self.text or heading
