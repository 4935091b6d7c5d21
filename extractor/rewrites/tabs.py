"""Every tab's panel is kept, each after its own label in bold."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.content import Content
from extractor.rewrites import tree

_ARIA_BARS = XPath("descendant::*/@role[.='tablist']/..")
_BARS = ("tabbed-labels", "nav-tabs", "tabs", "tablist", "tabs__nav")
_PANELS = ("tabbed-block", "tab-pane", "tabpanel", "tab-panel")
_ROLE_PANELS = XPath("descendant::*[@role='tabpanel']")
_BY_ID = XPath("descendant::*[@id=$name]")
# How far above its bar the element that also holds the panels may lie.
_REACH = 3


def rewrite_tabs(content: Content) -> None:
    bars = [*_ARIA_BARS(content.root), *tree.with_class(content, *_BARS)]
    for bar in dict.fromkeys(bars):
        if labels := _labels(bar):
            for label, panel in _pairs(content, bar, labels):
                tree.put_first(panel, _as_title(tree.take(label)))
    # Tabs drawn by CSS alone have each label right ahead of its panel.
    for label in tree.with_tag(content, "label"):
        before, after = label.getprevious(), label.getnext()
        if (
            before is not None
            and after is not None
            and (before.get("type"), after.tag) == ("radio", "div")
        ):
            _as_title(label)


def _labels(bar: HtmlElement) -> list[HtmlElement]:
    inner = list(bar.iterdescendants())
    if labels := [each for each in inner if each.get("role") == "tab"]:
        return labels
    if tree.holds(bar, "p", "pre", "table"):
        return []
    return [each for each in inner if each.tag in ("label", "a", "button")]


def _pairs(
    content: Content, bar: HtmlElement, labels: list[HtmlElement]
) -> list[tuple[HtmlElement, HtmlElement]]:
    for reach, outer in enumerate((bar, *bar.iterancestors())):
        if reach > _REACH:
            break
        panels = _named_panels(outer, labels) or _panels_in(outer, bar)
        if len(set(panels)) == len(labels):
            return list(zip(labels, panels, strict=True))
        if panels or outer is content.root:
            break
    return []


def _named_panels(
    outer: HtmlElement, labels: list[HtmlElement]
) -> list[HtmlElement]:
    panels = []
    for label in labels:
        name = (
            label.get("aria-controls")
            or label.get("data-bs-target")
            or label.get("href", "")
        )
        found = _BY_ID(outer, name=name.removeprefix("#")) if name else []
        if not found or found[0].tag not in ("div", "section"):
            return []
        panels.append(found[0])
    return panels


def _panels_in(outer: HtmlElement, bar: HtmlElement) -> list[HtmlElement]:
    panels: list[HtmlElement] = _ROLE_PANELS(outer)
    panels = panels or tree.inner(outer, *_PANELS)
    after = bar.getnext()
    if not panels and after is not None and tree.has_class(after, "blocks"):
        return tree.children(after)
    # Panels of tabs within a panel belong to another bar.
    known = set(panels)
    return [p for p in panels if known.isdisjoint(p.iterancestors())]


def _as_title(label: HtmlElement) -> HtmlElement:
    for link in label.iter("a"):
        link.attrib.pop("href", None)
    tree.retag(label.iterdescendants("button"), "span")
    label.tag = "p"
    tree.wrap_contents(label, "strong")
    return label
