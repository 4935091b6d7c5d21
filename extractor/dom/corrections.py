"""Marks the elements that `treat_as` and `keep_selectors` name.

Marking changes no tag, so other selectors still match the page as the site
wrote it. `extractor.rewrites.treat_as` acts on the marks later.
"""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BOUND_TAGS
from extractor.dom.selecting import outermost, select, visible_text
from utils.records.analysis import ExtractOptions

TREAT_AS = "vault-treat-as"
KEEP = "vault-keep"

_IS_PROTECTED = XPath(
    f"boolean(@{TREAT_AS} | ancestor::*/@{KEEP}"
    f" | descendant-or-self::*/@{KEEP})"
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
        elements = document.iter() if matches else ()
        self._order = {element: at for at, element in enumerate(elements)}
        self._kept = sorted(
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
        for element in self._kept:
            is_inside = root in tree.outward(element)
            if is_inside or element.tag in ("html", "body"):
                continue
            tree.detach(element)
            if element.tag in BOUND_TAGS:
                element.tag = "div"
            for each in root.iterdescendants():
                if self._order.get(each, -1) > self._order[element]:
                    each.addprevious(element)
                    break
            else:
                root.append(element)
