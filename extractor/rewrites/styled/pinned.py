"""A page's outline that stays in the window while the text scrolls by."""

from extractor.dom import tree
from extractor.dom.content import Content

_LONGEST_LABEL = 30


def remove_pinned_outlines(content: Content) -> None:
    for box in content.with_style(lambda style: style.is_pinned):
        hrefs = box.xpath(".//a/@href")
        label = "".join(box.xpath(".//text()[not(ancestor::a)]"))
        if (
            box.tag in ("div", "nav", "aside", "ul")
            and hrefs
            and all(href.startswith("#") for href in hrefs)
            and len("".join(label.split())) <= _LONGEST_LABEL
            and tree.holds(box, "li")
            and not tree.holds(box, "h1")
            and not content.has_kept_text(box)
        ):
            # Its words are the headings', so the account need not doubt them.
            content.replace(box)
