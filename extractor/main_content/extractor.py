"""Chooses a page's content: by selector, by template, or by the finder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BOUND_TAGS, HEADINGS
from extractor.dom.corrections import Corrections, is_protected
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import outermost, select, visible_text
from extractor.generators import Profile
from extractor.main_content import blocks
from extractor.main_content.audit import RemovalAudit
from extractor.main_content.cleaner import PLACE_OF_CONTENT, HTMLCleaner
from extractor.main_content.page_title import LEAD_IN, TitleWriter
from extractor.main_content.suggestions import candidate_selectors
from extractor.main_content.template_lookup import TemplateLookup
from extractor.main_content.title_tag import LONGEST, DocumentTitle, title_text
from extractor.main_content.trimmer import Trimmer
from utils.records.analysis import Explanation, ExtractOptions
from utils.records.compiled import Doubt
from utils.records.template import TITLE_TAG
from utils.text import letters, size_of

_LANDMARK = "main, [role=main]"
_PROSE_OUTSIDE = (
    "(preceding::p | following::p)[not(ancestor::nav or ancestor::aside or "
    "ancestor::header or ancestor::footer or ancestor::dialog)]"
)


class Extracted(NamedTuple):
    """A page's content. With `has_chosen_title`, the user chose its title."""

    root: HtmlElement
    title: str
    has_chosen_title: bool
    doubts: list[Doubt]
    copyright: str


class HTMLExtractor:
    """Moves one page's content out of its document.

    After `locate`, `parts` are the elements of the content, and `heading` is
    the element that titles the page, if one was found. After `extract`, `rule`
    tells a person how the content was found.
    """

    def __init__(
        self,
        document: HtmlElement,
        resolver: LinkResolver,
        template: TemplateLookup,
        options: ExtractOptions,
    ) -> None:
        self._document, self._resolver = document, resolver
        self._template, self._options = template, options
        self._candidates = (
            candidate_selectors(document) if options.explain else ()
        )
        self.cleaner = HTMLCleaner(options.explain, options.keep_text)
        self.title = DocumentTitle(document, template)
        self.layout = template.choose_layout(document)
        self._title_slot: HtmlElement | None = None
        self._slot: list[HtmlElement] = []
        self._drops: dict[HtmlElement, str] = {}
        self.heading: HtmlElement | None = None
        self.parts: list[HtmlElement] = []
        self.has_searched, self.rule = False, ""

    def extract(self, profile: Profile) -> Extracted:
        document, options = self._document, self._options
        cleaner = self.cleaner
        # All selectors are matched before any change, as some count siblings.
        corrections = Corrections(document, options)
        chosen = {s: select(document, s) for s in options.content_selectors}
        unwanted = {s: select(document, s) for s in options.remove_selectors}
        if not (has_title := bool(corrections.title)):
            self.heading = self._title_slot = self._find_title_slot()
        self._match_template(all_drops=bool(chosen))
        cleaner.remove_matches(unwanted, "remove_selectors", "user")
        if not self._is_attached(self.heading):
            self.heading = None
        users_rule = self._take_chosen(chosen)
        self.rule = users_rule or self.locate(profile)
        root = _gather(document, self.parts)
        cleaner.leave_behind(document, "user" if users_rule else "finder")
        chrome = {each: select(root, each) for each in profile.chrome}
        cleaner.remove_matches(chrome, f"profile {profile.name}", "profile")
        title = self.title.of_page(root) if has_title else self._title_of(root)
        audit = RemovalAudit(root, self.title, title, cleaner)
        corrections.restore_kept(root)
        if has_title:
            self.heading, title = corrections.title_element, corrections.title
        return Extracted(root, title, has_title, audit.doubts, audit.copyright)

    def explanation(self) -> Explanation | None:
        """What was removed and why, if the options ask for that."""
        removed = tuple(self.cleaner.removed)
        found = Explanation(self.rule, self._candidates, removed, self.layout)
        return found if self._options.explain else None

    def _match_template(self, all_drops: bool) -> None:
        document, layout = self._document, self.layout
        for _, parts in self._matches([layout.content]):
            if not all(map(self._lacks_title_and_text, parts)):
                self._slot = parts
        all_drops |= not self._slot
        self._template.uses_all_drops = all_drops
        drops = [d.selector for d in layout.drops if d.is_inside or all_drops]
        # Loose text gets elements last, as they would mislead other selectors.
        for selector in sorted(drops, key=lambda s: blocks.LOOSE_TEXT in s):
            parent, is_loose, _ = selector.partition(f" > {blocks.LOOSE_TEXT}")
            for each in select(document, parent) if is_loose else ():
                blocks.wrap_mixed_content(each)
            self._drops |= dict.fromkeys(select(document, selector), selector)
        tree.retag(document.iter(blocks.LOOSE_TEXT), "div")

    def _is_attached(self, element: HtmlElement | None) -> bool:
        return element is not None and self._document in tree.outward(element)

    def _is_in_parts(self, element: HtmlElement) -> bool:
        return not set(self.parts).isdisjoint(element.iterancestors())

    def _find_title_slot(self) -> HtmlElement | None:
        is_slot = self.layout.title not in ("", TITLE_TAG)
        matches = select(self._document, self.layout.title) if is_slot else []
        for match in [e for e in matches if not tree.is_inside(e, "nav")][:1]:
            text = visible_text(match) or title_text(match)
            is_common = self._template.has("heading", text)
            if letters(text) and len(text) < LONGEST and not is_common:
                return match
        return None

    def _title_of(self, root: HtmlElement) -> str:
        url, slot = self._resolver.page_url, self._title_slot
        writer = TitleWriter(root, self.title, url)
        if slot is not None and root in slot.iterancestors():
            return writer.from_slot(slot)
        if self.layout.title == TITLE_TAG:
            return writer.from_title_tag()
        return writer.from_content(self.has_searched)

    def _take_chosen(self, chosen: dict[str, list[HtmlElement]]) -> str:
        """The user's content, less the chrome that would go without it."""
        for selector, matches in chosen.items():
            if parts := outermost(list(filter(self._is_attached, matches))):
                self._take(parts)
                is_slot = parts == self._slot and not self.layout.needs_finder
                if not is_slot and parts[-1].tag not in ("html", "body"):
                    self._trim(parts[-1], is_marked=True)
                return f"content_selectors: {selector}"
        return ""

    def locate(self, profile: Profile) -> str:
        """Sets `parts`, removes the chrome in them, and names the rule."""
        layout = self.layout
        for selector, parts in self._matches(profile.content):
            self._take(parts)
            return f"profile {profile.name}: {selector}"
        if parts := list(filter(self._is_attached, self._slot)):
            self._take(parts)
            has_title = self.heading is not None or layout.title == TITLE_TAG
            if layout.needs_finder or not has_title:
                self._trim(parts[0], is_marked=parts[0].tag != "body")
                self.has_searched = True
            return f"template: {layout.content}"
        return self._search(profile)

    def _search(self, profile: Profile) -> str:
        """The content finder, for a page that fits no selector."""
        body = self._document.find("body")
        if body is None:
            return "the page has no body"
        self.has_searched = True
        region, rule = body, "structure"
        regions = (*profile.around_content, _LANDMARK)
        for selector, parts in self._matches(regions):
            if len(parts) == 1 and not self._lacks_title_and_text(parts[0]):
                name = f"profile {profile.name}"
                name = "landmark" if selector == _LANDMARK else name
                region, rule = parts[0], f"{name}: {selector}"
                break
        self._take([region])
        self._trim(region, is_marked=region is not body)
        if len(self.parts) == 1 and region.find(".//h1") is None:
            self._add_title_outside(region)
        return rule

    def _take(self, parts: list[HtmlElement]) -> None:
        """The content is `parts` and the title, less the template's drops."""
        self.parts, title = parts, self.heading
        needed = {e for part in parts for e in tree.outward(part)}
        if title is not None:
            if not (title in needed or self._is_in_parts(title)):
                self.parts = [title, *parts]
            needed.update(tree.outward(title))
        found = [
            match
            for match in filter(self._is_in_parts, self._drops)
            if match not in needed
            and not (is_protected(match) or _is_link_in_sentence(match))
        ]
        for match in outermost(found):
            rule = f"template: {self._drops[match]}"
            self.cleaner.remove_in_place(match, rule)
        if title is not None and self._comes_late(title):
            self.heading = self._title_slot = title = None
        # A table that holds the title and more is there for the layout.
        for table in () if title is None else title.iterancestors("table"):
            if self._is_in_parts(table):
                blocks.untable(table)

    def _comes_late(self, heading: HtmlElement) -> bool:
        """Whether the title slot has matched the heading of a section."""
        if self._is_title(heading):
            return False
        before = filter(self._is_in_parts, heading.xpath("preceding::p"))
        return sum(size_of(visible_text(each)) for each in before) > LEAD_IN

    def _trim(self, region: HtmlElement, is_marked: bool) -> None:
        trimmer = Trimmer(self.title, self._resolver, self.cleaner)
        found = trimmer.trim(region, self.heading, is_marked)
        self.heading = found if self.heading is None else self.heading

    def _lacks_title_and_text(self, region: HtmlElement) -> bool:
        """Whether the title, and most of the prose, are somewhere else."""
        if self.heading in set(region.iter(*HEADINGS)):
            return False
        if any(map(self._is_title, region.iter("h1", "h2"))):
            return False
        outside = map(visible_text, region.xpath(_PROSE_OUTSIDE))
        return sum(map(len, outside)) > len(visible_text(region))

    def _add_title_outside(self, region: HtmlElement) -> None:
        if self.heading is not None and self._is_title(self.heading):
            return
        before = "preceding::h1[not(.//a[@href][not(starts-with(@href,'#'))])]"
        for heading in filter(self._is_title, reversed(region.xpath(before))):
            self.heading, self.parts = heading, [heading, region]
            return

    def _is_title(self, heading: HtmlElement) -> bool:
        return self.title.is_part(visible_text(heading))

    def _matches(
        self, selectors: Sequence[str]
    ) -> Iterator[tuple[str, list[HtmlElement]]]:
        """Each selector that finds something to read, with its matches."""
        for selector in filter(None, selectors):
            parts = outermost(select(self._document, selector))
            if any(map(_has_content, parts)):
                yield selector, parts


def _is_link_in_sentence(element: HtmlElement) -> bool:
    if element.tag != "a" or element.get("href", "").startswith("#"):
        return False
    beside = tree.text_before(element) + (element.tail or "")
    return bool(letters(beside)) and not tree.is_inside(element, *HEADINGS)


def _has_content(element: HtmlElement) -> bool:
    if any(text.strip() for text in element.itertext("p", "h1")):
        return True
    return bool(visible_text(element) or select(element, "img, svg, iframe"))


def _gather(document: HtmlElement, parts: list[HtmlElement]) -> HtmlElement:
    """One element around `parts`, which keeps the ids of their wrappers."""
    root = document.makeelement("div")
    seen: set[HtmlElement] = set()
    for part in parts:
        holder = root
        for wrapper in reversed(list(part.iterancestors())):
            if wrapper not in seen and (name := wrapper.get("id")):
                holder.append(document.makeelement("div", id=name))
                holder = holder[-1]
            seen.add(wrapper)
        if part is document:
            holder.extend(document.iterfind("body"))
            continue
        if part.tag != "body":
            tree.put_after(part, document.makeelement(PLACE_OF_CONTENT))
        if part.tag in BOUND_TAGS:
            part.tag = "div"
        holder.append(part)
    return root
