"""Says how one page's content was found, for `inspect` and `review`."""

from collections.abc import Iterable

from lxml.html import HtmlElement

from extractor.main_content.cleaner import OUTSIDE, HTMLCleaner
from extractor.main_content.extractor import HTMLExtractor
from utils.records.analysis import Explanation


class Explainer:
    """Numbers the elements of a page, before anything is moved or removed."""

    def __init__(self, document: HtmlElement) -> None:
        self._numbers = {e: at for at, e in enumerate(document.iter())}

    def explain(
        self,
        extractor: HTMLExtractor,
        cleaner: HTMLCleaner,
        rule: str,
        chosen_title: HtmlElement | None,
    ) -> Explanation:
        title = extractor.heading if chosen_title is None else chosen_title
        return Explanation(
            rule,
            removed=tuple(cleaner.removed),
            layout=extractor.layout,
            content_at=self._numbers_of(extractor.parts),
            title_at=None if title is None else self._numbers.get(title),
            removed_at=tuple(
                (at, removal.rule)
                for removal in cleaner.removals
                if removal.rule != OUTSIDE
                for at in self._numbers_of([removal.element])
            ),
            restored_at=self._numbers_of(cleaner.restored),
        )

    def _numbers_of(self, elements: Iterable[HtmlElement]) -> tuple[int, ...]:
        """A wrapper that the extractor made stands for its children."""
        return tuple(
            self._numbers[each]
            for element in elements
            for each in ([element] if element in self._numbers else element)
            if each in self._numbers
        )
