"""Sphinx's object descriptions: a heading, the signature, then the body."""

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.dom.canonical import HEADINGS
from extractor.dom.content import Content
from extractor.rewrites import signatures

_NAMES = ("descname", "sig-name")
_PREFIXES = ("descclassname", "sig-prename")
_LANGUAGES = {
    "py": "python",
    "c": "c",
    "cpp": "cpp",
    "js": "javascript",
    "rst": "rst",
    "php": "php",
    "rb": "ruby",
}
# These name what is typed as a whole, such as an option with its argument.
_VERBATIM = {"option", "cmdoption", "describe", "object", "pdbcommand", "http"}
_TYPES = {"class", "exception"}
_LONGEST_VERBATIM = 60


def rewrite_sphinx_objects(content: Content) -> None:
    names: dict[HtmlElement, list[HtmlElement]] = {}
    for part in content.with_class(*_NAMES, *_PREFIXES):
        term = next(part.iterancestors("dt"), None)
        if term is not None:
            names.setdefault(term, []).append(part)
    lists = dict.fromkeys(term.getparent() for term in names)
    for described in lists:
        if described is None:
            continue
        depth = sum(outer in lists for outer in described.iterancestors())
        if tree.is_inside(described, "td", "th"):
            for term in described.iterchildren("dt"):
                tree.wrap_contents(term, "code")
        elif len(lists) == 1 and _is_example(described):
            _rewrite_example(described)
        else:
            _rewrite_object(described, names, depth)


def _is_example(described: HtmlElement) -> bool:
    """Whether a page's only signature just illustrates the text around it.

    A heading would claim all the text that follows the signature.
    """
    beside = (tree.neighbour(described, back=True), tree.neighbour(described))
    return tree.is_inside(described, "li", "dd") or all(
        other is not None
        and other.tag not in ("section", *HEADINGS)
        and not tree.has_class(other, "section")
        for other in beside
    )


def _rewrite_example(described: HtmlElement) -> None:
    for term in described.findall("dt"):
        signatures.as_listing(term, tree.text_of(term), _language(described))
    tree.retag([described, *described.iterchildren("dd")], "div")


def _language(described: HtmlElement) -> str:
    kinds = tree.classes(described)
    return next((_LANGUAGES[k] for k in kinds if k in _LANGUAGES), "")


def _rewrite_object(
    described: HtmlElement,
    names: dict[HtmlElement, list[HtmlElement]],
    depth: int,
) -> None:
    kinds = tree.classes(described)
    language = _language(described)
    last_label, listing = "", None
    for term in list(described.iterchildren("dt")):
        source_links = _take_source_links(term)
        for line_break in term.iter("br"):
            line_break.text = " "
        text = tree.text_of(term)
        name, label = _name_and_label(term, names.get(term, []), kinds, text)
        code = signatures.wrapped(text, name)
        has_links = tree.holds(term, "a") or bool(source_links)
        if label == last_label and listing is not None and not has_links:
            # Another way to call the same thing.
            listing.text = f"{listing.text}\n{code}"
            tree.empty(term, tree.GONE)
            listing.append(term)
            continue
        heading = signatures.member_heading(term, label, depth)
        is_new = label != last_label
        if is_new:
            term.addprevious(heading)
            if anchor := term.attrib.pop("id", None):
                heading.set("id", anchor)
        last_label, listing = label, None
        if is_new and label.endswith(text) and not has_links:
            tree.empty(term, tree.GONE)
            heading.append(term)
        else:
            term.extend(source_links)
            signatures.as_listing(term, code, language)
            listing = term
    tree.retag([described, *described.iterchildren("dd")], "div")


def _take_source_links(term: HtmlElement) -> list[HtmlElement]:
    return [
        tree.take(link)
        for link in list(term.iter("a"))
        if len(link) and tree.has_class(link[0], "viewcode-link")
    ]


def _name_and_label(
    term: HtmlElement, parts: list[HtmlElement], kinds: list[str], text: str
) -> tuple[str, str]:
    named = [part for part in parts if tree.has_class(part, *_NAMES)]
    if not named:
        return "", text
    name = tree.text_of(named[0])
    if not _VERBATIM.isdisjoint(kinds) and len(text) <= _LONGEST_VERBATIM:
        return name, text
    label = "".join(map(tree.text_of, parts[: parts.index(named[0]) + 1]))
    is_called = f"{name}(" in text and _TYPES.isdisjoint(kinds)
    return name, label + "()" if is_called else label or text
