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
        if tree.is_inside(part, "dt"):
            names.setdefault(tree.parent(part, "dt"), []).append(part)
    lists = dict.fromkeys(map(tree.parent, names))
    for described in lists:
        if tree.is_inside(described, "td", "th"):
            for term in described.findall("dt"):
                tree.wrap_contents(term, "code")
            continue
        kinds = tree.classes(described)
        language = next(filter(None, map(_LANGUAGES.get, kinds)), "")
        if len(lists) == 1 and _is_example(described):
            for term in described.findall("dt"):
                signatures.as_listing(term, tree.text_of(term), None, language)
        else:
            depth = sum(outer in lists for outer in described.iterancestors())
            _rewrite_object(described, names, depth, language)
        tree.unwrap(described, "dd")


def _is_example(described: HtmlElement) -> bool:
    """Whether a page's only signature just illustrates the text around it.

    A heading would claim all the text that follows the signature.
    """
    prose = [
        other
        for other in tree.neighbours(described)
        if other.tag not in ("section", *HEADINGS)
        and not tree.has_class(other, "section")
    ]
    return len(prose) == 2 or tree.is_inside(described, "li", "dd")


def _rewrite_object(
    described: HtmlElement,
    names: dict[HtmlElement, list[HtmlElement]],
    depth: int,
    language: str,
) -> None:
    kinds = tree.classes(described)
    last_label, listing = "", None
    for term in described.findall("dt"):
        source_links = [
            tree.take(link)
            for link in list(term.iter("a"))
            if len(link) and tree.has_class(link[0], "viewcode-link")
        ]
        for line_break in term.iter("br"):
            line_break.text = " "
        text = tree.text_of(term)
        name, label = _name_and_label(names.get(term, []), kinds, text)
        has_links = tree.holds(term, "a") or bool(source_links)
        if label != last_label:
            heading = signatures.add_heading(term, label, depth)
            if anchor := term.attrib.pop("id", None):
                heading.set("id", anchor)
            last_label, listing = label, None
            if label.endswith(text) and not has_links:
                # The heading says all that the signature does.
                tree.empty(term, tree.GONE)
                heading.append(term)
                continue
        if listing is None or has_links:
            term.extend(source_links)
            signatures.as_listing(term, text, name, language)
            listing = term
        else:
            # This is another way to call the same thing.
            listing.text = f"{listing.text}\n{signatures.wrapped(text, name)}"
            tree.empty(term, tree.GONE)
            listing.append(term)


def _name_and_label(
    parts: list[HtmlElement], kinds: list[str], text: str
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
