"""Replaces an icon with words or a sign, if it is alone in a cell or link."""

import re
from collections.abc import Iterator

from lxml.etree import XPath
from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.content import Content
from extractor.dom.style import Styles
from extractor.rewrites.images import file_stem, is_icon

# Icon fonts often come from a host that gives us no sheet.
_ICON_CLASS = re.compile(
    r"material-(icons|symbols)\S*"
    r"|((glyph)?icon|ico|fa|bi|octicon|lucide|mdi|ph|ri|ti|sprite)"
    r"[-_]+(?P<name>\S+)"
)
_VARIANT = re.compile(r"solid|regular|light|fw|lg|sm|xs|\d+x?|small|large")
# The cross comes first, for "not-supported".
_SIGNS = {
    "✗": re.compile(
        r"\b(x|remove|times|xmark|close|cancel|cross|no|not|ng|false"
        r"|unsupported|unavailable)\b"
    ),
    "✓": re.compile(r"\b(ok|check|checkmark|tick|done|yes|true|supported)\b"),
}
_NAMED_IN_EMPTY_CELLS = XPath(
    "descendant::td/descendant::*[@aria-label or @title or @icon]"
    "[not(self::a or self::img or self::input or self::button)]"
    "[not(normalize-space(ancestor::td[1]))]"
)
_ONE_SIGN = XPath(
    "descendant::a[@title or @class][not(*)]"
    "[string-length(normalize-space()) = 1]"
)
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")


def name_lone_icons(content: Content) -> None:
    # Without its font, such a sign is an empty box.
    signs = _ONE_SIGN(content.root)
    glyphs = [link for link in signs if _PRIVATE_USE.search(link.text)]
    for link in glyphs:
        link.text = None
    for icon in (*_icons(content), *glyphs):
        holder = icon
        if icon.tag != "td":
            holder = next(icon.iterancestors("a", "td", "button"), icon)
        if holder.tag not in ("a", "td") or tree.holds(holder, "img"):
            continue
        # A font may draw its icon from a word, which is no text to read.
        is_drawn = icon.tag == "svg" or "material-" in icon.get("class", "")
        drawn = tree.text_of(icon) if is_drawn else ""
        if tree.text_of(holder) != drawn or _decorates(holder):
            continue
        if name := _name(icon, holder, content.styles):
            if icon is holder:
                icon.text = name
            else:
                content.replace(icon, "span", name)


def _icons(content: Content) -> Iterator[HtmlElement]:
    """The page's icons. Inner ones come first, as their names say most."""
    yield from filter(is_icon, content.with_tag("svg"))
    for icon in content.with_class_like(_ICON_CLASS):
        if icon.tag in ("i", "span") and not tree.holds(icon, "svg"):
            yield icon
    drawn = content.with_style(lambda s: s.picture or s.before or s.after)
    for icon in reversed(drawn):
        if icon.tag in ("i", "span", "div", "td") and icon.get("class"):
            yield icon
    yield from _NAMED_IN_EMPTY_CELLS(content.root)


def _decorates(holder: HtmlElement) -> bool:
    """Whether the icon in this cell or link is only decoration."""
    if holder.tag == "td":
        # Such a cell marks a call-out, whose text stands in the next.
        return tree.has_class(holder, "icon") and holder.getprevious() is None
    is_in_text = tree.is_inside(holder, "td", "li", "p")
    return not (is_in_text and tree.leads_away(holder))


def _name(icon: HtmlElement, holder: HtmlElement, styles: Styles) -> str:
    """The words or the sign that an icon stands for, or ""."""
    layers = tree.outward(icon)
    inside = layers[: layers.index(holder)] or (icon,)
    for each in (*inside, holder):
        if name := tree.attribute(each, "aria-label", "title"):
            return name
    if title := icon.findtext("title"):
        return title
    for drawn in styles.generated.get(icon, ()):
        if drawn.strip("#. ") and not _PRIVATE_USE.search(drawn):
            return drawn
    own = _own_names(icon)
    classes = (each.get("class", "") for each in inside)
    words = " ".join((*own, *classes, file_stem(styles[icon].picture)))
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", words).lower()
    # Such classes as `no-wrap` say nothing of a sign.
    words = re.sub(r"\bno-\S+", "", words)
    for said in (" ".join(own).replace("_", " "), words):
        for sign, pattern in _SIGNS.items():
            if pattern.search(said):
                return sign
    return re.sub("[-_]+", " ", own[0]) if own and holder.tag == "td" else ""


def _own_names(icon: HtmlElement) -> list[str]:
    """The names that an icon's font or sprite gives it."""
    sprites = (u.get("href") or u.get("xlink:href") for u in icon.iter("use"))
    names = [sprite.rpartition("#")[2] for sprite in sprites if sprite]
    named = icon.get("data-icon") or icon.get("icon", "")
    names += filter(None, (named.rpartition(":")[2], tree.text_of(icon)))
    names += filter(_ICON_CLASS.fullmatch, tree.classes(icon))
    bare = (
        found["name"] if (found := _ICON_CLASS.fullmatch(name)) else name
        for name in names
    )
    return [name for name in bare if name and not _VARIANT.fullmatch(name)]
