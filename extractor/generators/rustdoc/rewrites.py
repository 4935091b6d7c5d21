"""rustdoc's members, whose whole signature stands in the heading."""

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content


def rewrite_rustdoc(content: Content) -> None:
    for toggle in content.find("summary.hideme"):
        # It stands in for what is folded, and is hidden once that shows.
        is_worded = tree.text_of(toggle).startswith(("Expand ", "Show "))
        if is_worded or content.profile == "rustdoc":
            content.discard(toggle)
    for heading in content.with_class("code-header"):
        if heading.tag in HEADINGS:
            tree.wrap_contents(heading, "code")
            # These are floated beside it, and would end the member above.
            for aside in list(heading.itersiblings(preceding=True)):
                if tree.has_class(aside, "rightside"):
                    tree.put_after(heading, tree.take(aside))
