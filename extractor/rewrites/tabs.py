"""Writes out every panel of a set of tabs, each after its label in bold."""

from itertools import islice, takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import BLOCKS
from extractor.dom.content import Content

_ARIA_BARS = XPath("descendant::*/@role[.='tablist']/..")
_BARS = ("tabbed-labels", "nav-tabs", "tabs", "tablist", "tabs__nav", "tab")
_PANELS = ("tabbed-block", "tab-pane", "tabpanel", "tab-panel", "tabcontent")
_NAMED_PANELS = ("tab-content", "tabs__content", "tab")
_NAMES = ("data-title", "data-label", "data-tab-title", "aria-label", "title")
_ROLE_PANELS = XPath("descendant::*[@role='tabpanel']")
# How far above its bar the element that also holds the panels may lie.
_REACH = 3
# Tells a label from the bold captions in and around its panel.
_SIGN = "▷ "


def rewrite_tabs(content: Content) -> None:
    bars = [*_ARIA_BARS(content.root), *content.with_class(*_BARS)]
    titles: dict[HtmlElement, HtmlElement] = {}
    if labelled := {
        b: labels for b in map(_bar, bars) if (labels := _labels(b))
    }:
        panels = _Panels(content)
        for bar, labels in labelled.items():
            own = panels.of(bar, labels)
            if own:
                _end_group(own)
            for label, panel in zip(labels, own, strict=False):
                # A label that was never closed holds its panel already.
                if label in (panel, *panel.iterancestors()):
                    continue
                titles[panel] = _as_title(tree.take(label))
                tree.put_first(panel, label)
                if panel.tag == "li" or panel.tag not in BLOCKS:
                    panel.tag = "div"
    _title_named_panels(content, titles)
    _name_outer_tabs(titles)
    # Tabs drawn by CSS alone have each label right ahead of its panel.
    for label in content.with_tag("label"):
        before, after = label.getprevious(), label.getnext()
        if (
            before is not None
            and after is not None
            and (before.get("type"), after.tag) == ("radio", "div")
        ):
            _as_title(label)
            following = after.getnext()
            if following is None or following.get("type") != "radio":
                _end_group([after])


def _bar(found: HtmlElement) -> HtmlElement:
    """The class may be on the whole set, which then opens with its bar."""
    first = tree.first_child(found)
    if first is None or first.tag != "ul" or len(found) < 3:
        return found
    return found if found.xpath("descendant::*[@role='tab']") else first


def _title_named_panels(
    content: Content, titles: dict[HtmlElement, HtmlElement]
) -> None:
    """A script would build the bar from what the panels call themselves."""
    panels = [
        *_ROLE_PANELS(content.root),
        *content.with_class(*_PANELS, *_NAMED_PANELS),
    ]
    named = {
        panel: name
        for panel in panels
        if panel not in titles
        and panel.tag in ("div", "section")
        and (name := next(filter(None, map(panel.get, _NAMES)), ""))
        and name != tree.text_of(panel)
    }
    for panel, name in named.items():
        before, after = tree.neighbour(panel, True), tree.neighbour(panel)
        if before not in named and after not in named:
            continue
        if not tree.text_of(panel).startswith(name):
            titles[panel] = _as_title(tree.new("p", name))
            tree.put_first(panel, titles[panel])
        if after not in named:
            _end_group([panel])


def _name_outer_tabs(titles: dict[HtmlElement, HtmlElement]) -> None:
    """Add the outer tab's label to the labels of the tabs inside it."""
    names = {panel: tree.text_of(title[0]) for panel, title in titles.items()}
    for panel, title in titles.items():
        for outer in filter(names.get, panel.iterancestors()):
            title[0].text = f"{names[outer]} › {title[0].text or ''}"


def _end_group(panels: list[HtmlElement]) -> None:
    """Mark the end of the tabs, to part the last panel from what follows."""
    panels[-1].append(tree.new("hr"))


def _labels(bar: HtmlElement) -> list[HtmlElement]:
    inner = list(bar.iterdescendants())
    if labels := [each for each in inner if each.get("role") == "tab"]:
        return labels
    if tree.holds(bar, "p", "pre", "table"):
        return []
    controls = [e for e in inner if e.tag in ("label", "a", "button")]
    return controls or bar.findall("li")


class _Panels:
    """What may be a panel, listed once for each element around it."""

    def __init__(self, content: Content) -> None:
        self._root = content.root
        self._named: dict[tuple[HtmlElement, str], HtmlElement] = {}
        for box in content.with_tag("div", "section"):
            if name := box.get("id"):
                for outer in box.iterancestors():
                    self._named.setdefault((outer, name), box)
        self._by_role = _outermost_within(_ROLE_PANELS(content.root))
        self._by_class = _outermost_within(content.with_class(*_PANELS))

    def of(
        self, bar: HtmlElement, labels: list[HtmlElement]
    ) -> list[HtmlElement]:
        """A panel for each label, or none."""
        for outer in (bar, *islice(bar.iterancestors(), _REACH)):
            panels = self._named_by(labels, outer) or self._within(outer, bar)
            if len(panels) == len(labels) == len(set(panels)):
                return panels
            if len(panels) > len(labels) == len(own := _after(bar, panels)):
                return own
            if panels or outer is self._root:
                break
        return []

    def _named_by(
        self, labels: list[HtmlElement], outer: HtmlElement
    ) -> list[HtmlElement]:
        names = (
            label.get("aria-controls")
            or label.get("data-bs-target")
            or label.get("href", "")
            for label in labels
        )
        keys = [(outer, name.removeprefix("#")) for name in names]
        if all(key in self._named for key in keys):
            return [self._named[key] for key in keys]
        return []

    def _within(
        self, outer: HtmlElement, bar: HtmlElement
    ) -> list[HtmlElement]:
        panels = self._by_role.get(outer) or self._by_class.get(outer, [])
        after = bar.getnext()
        if (
            not panels
            and after is not None
            and tree.has_class(after, "blocks", "tab-content")
        ):
            return tree.children(after)
        return panels


def _after(bar: HtmlElement, panels: list[HtmlElement]) -> list[HtmlElement]:
    """A bar's own panels, where several sets of tabs share one parent."""
    after = bar.getnext()
    if after is None or after in panels:
        return list(takewhile(panels.__contains__, bar.itersiblings()))
    return [child for child in after if child in panels]


def _outermost_within(
    panels: list[HtmlElement],
) -> dict[HtmlElement, list[HtmlElement]]:
    """Panels of tabs within a panel belong to another bar."""
    known = set(panels)
    within: dict[HtmlElement, list[HtmlElement]] = {}
    for panel in panels:
        for outer in panel.iterancestors():
            within.setdefault(outer, []).append(panel)
            if outer in known:
                break
    return within


def _as_title(label: HtmlElement) -> HtmlElement:
    for link in label.iter("a"):
        link.attrib.pop("href", None)
    tree.retag(label.iterdescendants("button"), "span")
    label.tag = "p"
    tree.wrap_contents(label, "strong")
    label.text = _SIGN
    return label
