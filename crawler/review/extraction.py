"""What the extractor keeps of a page, and what it removes and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml.html import HtmlElement

from extractor.dom.composing import read_document
from extractor.dom.corrections import Corrections
from extractor.dom.links import LinkResolver
from extractor.dom.selecting import visible_text
from extractor.generators import Profile
from extractor.main_content.cleaner import OUTSIDE, HTMLCleaner
from extractor.main_content.extractor import HTMLExtractor
from extractor.main_content.template_lookup import TemplateLookup
from extractor.survey.scripts import PageScripts
from utils.records.analysis import ExtractOptions, Source
from utils.records.template import ManualTemplate


class Mark(NamedTuple):
    """An element to draw on the original: "content", "title" or "removed".

    `element` is its number in the order of the document.
    """

    element: int
    role: str
    reason: str


def parse(source: Source, options: ExtractOptions) -> HtmlElement:
    return read_document(source, options.max_nesting)


def find_marks(
    source: Source,
    options: ExtractOptions,
    profiles: Sequence[Profile],
    template: ManualTemplate,
) -> list[Mark]:
    document = parse(source, options)
    elements = list(document.iter())
    numbers = {element: at for at, element in enumerate(elements)}
    named = (each for each in profiles if each.name == options.profile)
    profile = next(named, None) or PageScripts(document).recognise(profiles)
    corrections, cleaner = Corrections(document, options), HTMLCleaner()
    lookup = TemplateLookup(template if options.learn_template else None)
    found = HTMLExtractor(
        document, LinkResolver(document, source.url), cleaner, lookup
    ).extract(options, profile or Profile(name=""), bool(corrections.title))
    corrections.restore_kept(found.root)
    kept = {numbers[e] for e in found.root.iter() if e in numbers}
    reasons = {numbers.get(e.element): e.rule for e in cleaner.removals}
    whole = list(parse(source, options).iter())
    numbers = {element: at for at, element in enumerate(whole)}

    def marks(element: HtmlElement, is_inside: bool) -> Iterator[Mark]:
        number = numbers[element]
        if number in kept and not is_inside:
            yield Mark(number, "content", found.rule)
        if any(numbers[each] in kept for each in element.iter()):
            for child in element:
                yield from marks(child, is_inside or number in kept)
        elif visible_text(element) or element.xpath(".//img | self::img"):
            yield Mark(number, "removed", reasons.get(number, OUTSIDE))

    return [m for body in whole[0].iter("body") for m in marks(body, False)]
