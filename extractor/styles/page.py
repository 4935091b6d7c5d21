"""The styles of one page, read before its content is looked for."""

from functools import lru_cache

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom.canonical import BLOCKS
from extractor.dom.selecting import outermost
from extractor.dom.style import HIDDEN, Styles
from extractor.styles.cascade import OPAQUE, Cascade, LinkedSheet
from extractor.styles.generated import generate_text
from extractor.styles.headlines import mark_headlines
from extractor.styles.sheets import read_sheet

# A browser's own sheet. Its last rules are Bootstrap's, which many sites take
# from a host that may not answer.
_DEFAULTS = ", ".join(sorted(BLOCKS)) + """ { display: block }
    [hidden], dialog:not([open]) { display: none }
    h1 { font-size: 2em } h2 { font-size: 1.5em } h3 { font-size: 1.17em }
    h5 { font-size: .83em } h6 { font-size: .67em }
    big { font-size: larger } small, sub, sup { font-size: smaller }
    b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold }
    i, em, var, dfn, cite { font-style: italic }
    code, tt, samp, kbd, pre { font-family: monospace }
    ol { list-style-type: decimal } ul { list-style-type: disc }
    u { text-decoration: underline }
    blockquote, dd, ul, ol { margin-left: 40px }

    .pull-right, .float-right, .float-end { float: right }
    .badge, .label { padding: 0 .5em }
    """
# A union, or a step to the parent, takes time by the square of its results.
_STYLED = XPath("descendant::*[@style or @bgcolor]")
_STYLED_CODE = XPath(
    "descendant::*[self::font or self::u or @style[contains(., 'color')"
    " or contains(., 'underline') or contains(., 'font-family')]]"
)


@lru_cache(maxsize=8)
def cascade_for(sheets: tuple[LinkedSheet, ...]) -> Cascade:
    return Cascade((LinkedSheet(read_sheet(_DEFAULTS)), *sheets))


def read_styles(
    document: HtmlElement, sheets: tuple[LinkedSheet, ...] | None
) -> Styles:
    """Also marks the page's hidden elements and its headlines.

    With None for `sheets`, the markup says what things are, and only the few
    elements that carry a style of their own are looked at.
    """
    roots = [document] if sheets is not None else _self_styled(document)
    styles = cascade_for(sheets or ()).styles(roots) if roots else Styles()
    for element, style in styles.items():
        if style.hidden:
            element.set(HIDDEN, "")
    generate_text(styles)
    mark_headlines(styles, is_whole_page=sheets is not None)
    return styles


def styles_in_listings(root: HtmlElement) -> Styles:
    """What the attributes inside `<pre>` say. No sheet is read for those."""
    # One query from `root` would take time by the square of the listings.
    found = (
        e for pre in root.iterdescendants("pre") for e in _STYLED_CODE(pre)
    )
    return cascade_for(()).styles(outermost(list(dict.fromkeys(found))))


def _self_styled(document: HtmlElement) -> list[HtmlElement]:
    found = dict.fromkeys((*_STYLED(document), *document.iter("font", "big")))
    return outermost(
        [
            # It may be a marker, or a line that the bold around it completes.
            parent if parent.tag in ("p", "b", "strong") else each
            for each in found
            if next(each.iterancestors(*OPAQUE), None) is None
            and (parent := each.getparent()) is not None
        ]
    )
