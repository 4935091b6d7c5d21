"""Writes out every panel of a set of tabs, each after its label in bold."""

from itertools import islice, takewhile

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS
from extractor.dom.content import Content

_BARS = ("tabbed-labels", "nav-tabs", "tabs", "tablist", "tabs__nav", "tab")
_PANELS = ("tabbed-block", "tab-pane", "tabpanel", "tab-panel", "tabcontent")
_NAMED_PANELS = ("tab-content", "tabs__content", "tab")
_NAMES = ("data-title", "data-label", "data-tab-title", "aria-label", "title")
# How far above its bar the element that also holds the panels may lie.
_REACH = 3
# Tells a label from the bold captions in and around its panel.
_SIGN = "▷ "
_TARGETS = ("aria-controls", "data-bs-target", "href")


def rewrite_tabs(content: Content) -> None:
    bars = [*content.find("[role=tablist]"), *content.with_class(*_BARS)]
    labelled = {bar: own for bar in map(_bar, bars) if (own := _labels(bar))}
    by_role = content.find("[role=tabpanel]")
    titles: dict[HtmlElement, HtmlElement] = {}
    if labelled:
        index = _PanelIndex(content, by_role)
        for bar, labels in labelled.items():
            titles |= _move_labels(labels, index.panels_of(bar, labels))
    classed = content.with_class(*_PANELS, *_NAMED_PANELS)
    _title_named_panels([*by_role, *classed], titles)
    _name_outer_tabs(titles)
    # Tabs drawn by CSS alone have each label right ahead of its panel.
    for label in content.with_tag("label"):
        panel = label.getnext()
        if _is_radio(label.getprevious()) and tree.has_tag(panel, "div"):
            _as_title(label)
            if not _is_radio(panel.getnext()):
                _end_tabs(panel)


def _is_radio(element: HtmlElement | None) -> bool:
    return element is not None and element.get("type") == "radio"


def _end_tabs(last_panel: HtmlElement) -> None:
    """Mark the end of the tabs, to part the last panel from what follows."""
    last_panel.append(tree.new("hr"))


def _move_labels(
    labels: list[HtmlElement], panels: list[HtmlElement]
) -> dict[HtmlElement, HtmlElement]:
    """Puts each label into its panel, and gives each panel's title."""
    titles = {}
    if panels:
        _end_tabs(panels[-1])
    for label, panel in zip(labels, panels, strict=False):
        # A label that was never closed holds its panel already.
        if label not in tree.outward(panel):
            titles[panel] = _as_title(tree.take(label))
            tree.put_first(panel, label)
            if panel.tag == "li" or panel.tag not in BLOCKS:
                panel.tag = "div"
    return titles


def _bar(found: HtmlElement) -> HtmlElement:
    """The bar of tabs. The class may be on the whole set, which holds it."""
    first = tree.first_child(found)
    if not tree.has_tag(first, "ul") or len(found) < 3:
        return found
    return found if found.xpath("descendant::*[@role='tab']") else first


def _title_named_panels(
    panels: list[HtmlElement], titles: dict[HtmlElement, HtmlElement]
) -> None:
    """Titles the panels that carry their name in an attribute.

    A script would have built the bar from those names.
    """
    named = {
        panel: name
        for panel in panels
        if panel not in titles
        and panel.tag in ("div", "section")
        and (name := tree.attribute(panel, *_NAMES))
        and name != tree.text_of(panel)
    }
    for panel, name in named.items():
        if named.keys().isdisjoint(tree.neighbours(panel)):
            continue
        if not tree.text_of(panel).startswith(name):
            titles[panel] = _as_title(tree.new("p", name))
            tree.put_first(panel, titles[panel])
        if tree.neighbour(panel) not in named:
            _end_tabs(panel)


class _PanelIndex:
    """What may be a panel, listed once for each element around it."""

    def __init__(self, content: Content, by_role: list[HtmlElement]) -> None:
        self._root = content.root
        self._by_id: dict[tuple[HtmlElement, str], HtmlElement] = {}
        for box in content.with_tag("div", "section"):
            if name := box.get("id"):
                for outer in box.iterancestors():
                    self._by_id.setdefault((outer, name), box)
        by_class = _outermost_within(content.with_class(*_PANELS))
        self._within = by_class | _outermost_within(by_role)

    def panels_of(
        self, bar: HtmlElement, labels: list[HtmlElement]
    ) -> list[HtmlElement]:
        """A panel for each label, or none."""
        ids = [tree.attribute(e, *_TARGETS).removeprefix("#") for e in labels]
        after = bar.getnext()
        for outer in (bar, *islice(bar.iterancestors(), _REACH)):
            panels = self._within.get(outer, [])
            if all((outer, name) in self._by_id for name in ids):
                panels = [self._by_id[outer, name] for name in ids]
            elif not panels and tree.has_class(after, "blocks", "tab-content"):
                panels = tree.children(after)
            if len(panels) == len(labels) == len(set(panels)):
                return panels
            if len(panels) > len(labels) == len(own := _after(bar, panels)):
                return own
            if panels or outer is self._root:
                break
        return []


def _after(bar: HtmlElement, panels: list[HtmlElement]) -> list[HtmlElement]:
    """A bar's own panels, where several sets of tabs share one parent."""
    after = bar.getnext()
    if after is None or after in panels:
        return list(takewhile(panels.__contains__, bar.itersiblings()))
    return [child for child in after if child in panels]


def _outermost_within(
    panels: list[HtmlElement],
) -> dict[HtmlElement, list[HtmlElement]]:
    """The panels inside each element, without those inside another panel."""
    known = set(panels)
    within: dict[HtmlElement, list[HtmlElement]] = {}
    for panel in panels:
        for outer in panel.iterancestors():
            within.setdefault(outer, []).append(panel)
            if outer in known:
                break
    return within


def _name_outer_tabs(titles: dict[HtmlElement, HtmlElement]) -> None:
    """Add the outer tab's label to the labels of the tabs inside it."""
    names = {panel: tree.text_of(title[0]) for panel, title in titles.items()}
    for panel, title in titles.items():
        for outer in filter(names.get, panel.iterancestors()):
            title[0].text = f"{names[outer]} › {title[0].text or ''}"


def _labels(bar: HtmlElement) -> list[HtmlElement]:
    inner = list(bar.iterdescendants())
    if labels := [each for each in inner if each.get("role") == "tab"]:
        return labels
    if tree.holds(bar, "p", "pre", "table"):
        return []
    controls = [e for e in inner if e.tag in ("label", "a", "button")]
    return controls or bar.findall("li")


def _as_title(label: HtmlElement) -> HtmlElement:
    tree.unlink(label)
    tree.retag(label.iterdescendants("button"), "span")
    label.tag = "p"
    tree.wrap_contents(label, "strong")
    label.text = _SIGN
    return label
