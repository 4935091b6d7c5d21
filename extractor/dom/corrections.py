"""Marks the elements that `treat_as` and `keep_selectors` name.

Marking changes no tag, so other selectors still match the page as the site
wrote it. `extractor.rewrites.treat_as` acts on the marks later.
"""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.selecting import outermost, select, visible_text
from utils.records.analysis import ExtractOptions

TREAT_AS = "vault-treat-as"
KEEP = "vault-keep"

_IS_PROTECTED = XPath(
    f"boolean(@{TREAT_AS} | ancestor::*/@{KEEP}"
    f" | descendant-or-self::*/@{KEEP})"
)
# These mean nothing once they are out of their place in the page.
_TABLE_AND_LIST_PARTS = (
    "tbody",
    "thead",
    "tfoot",
    "tr",
    "td",
    "th",
    "li",
    "dt",
    "dd",
)


def is_protected(element: HtmlElement) -> bool:
    """Whether removing the element would go against the user's settings."""
    return bool(_IS_PROTECTED(element))


class Corrections:
    """What the user has said about one page. Creating it marks the page.

    `title` is the text of the element that is treated as the title, or "".
    """

    def __init__(self, document: HtmlElement, options: ExtractOptions) -> None:
        self.title = ""
        self.title_element: HtmlElement | None = None
        # The narrowest setting comes first, and wins.
        for selector, kind in options.treat_as:
            for element in select(document, selector):
                if element.get(TREAT_AS) is None:
                    self._mark(element, kind)
        matches = [
            element
            for selector in options.keep_selectors
            for element in select(document, selector)
        ]
        for element in matches:
            element.set(KEEP, "")
        self._order: dict[HtmlElement, int] = {}
        if matches:
            self._order = {e: at for at, e in enumerate(document.iter())}
        self.kept = sorted(
            set(outermost(matches)), key=self._order.__getitem__
        )

    def _mark(self, element: HtmlElement, kind: str) -> None:
        if kind == "title":
            text = visible_text(element) or element.get("alt", "").strip()
            if self.title or not text:
                return
            self.title, self.title_element = text, element
        element.set(TREAT_AS, kind)

    def restore_kept(self, root: HtmlElement) -> None:
        """Moves the kept elements that lie outside the content into it."""
        order = self._order
        for element in self.kept:
            is_inside = root is element or root in element.iterancestors()
            if is_inside or element.tag in ("html", "body"):
                continue
            if element.getparent() is not None:
                element.drop_tree()
            element.tail = None
            if element.tag in _TABLE_AND_LIST_PARTS:
                element.tag = "div"
            later = (
                each
                for each in root.iterdescendants()
                if order.get(each, -1) > order[element]
            )
            if (following := next(later, None)) is not None:
                following.addprevious(element)
            else:
                root.append(element)
