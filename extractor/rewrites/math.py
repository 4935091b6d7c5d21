"""Formulas become TeX, from KaTeX, MathJax, MathML or marked-up source."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement, tostring

from extractor.dom import tree
from extractor.dom.canonical import MATH
from extractor.dom.content import Content

_TYPESET = re.compile(r"MathJax(_\w+)?|MJX_Assistive_MathML")
_SOURCES = ("math", "arithmatex", "stemblock", "formulaDsp", "mathjax")
_DELIMITED = re.compile(
    r"\\\((?P<inline>.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(?P<dollar>.*)\$"
    r"|(\\begin\{.*\})",
    re.DOTALL,
)
_TYPESETTERS = re.compile("mathjax|katex|tex-(mml-)?(chtml|svg)", re.I)
# What MathJax and KaTeX look for by default, and where they do not look.
_IN_TEXT = re.compile(
    r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$", re.S
)
_WITH_DELIMITERS = XPath(
    "descendant::text()[contains(., '\\') or contains(., '$$')]"
    "[not(ancestor::*[self::pre or self::code or self::tt or self::script"
    f" or self::style or self::textarea or self::svg or self::{MATH}"
    " or contains(@class, 'jax_ignore')])]"
)
_DRAWN = ("katex", "katex-display", "mwe-math-element")


def rewrite_math(content: Content) -> None:
    scripts = list(filter(_holds_tex, content.with_tag("script")))
    for script in scripts:
        is_display = "mode=display" in script.get("type", "")
        _formula(content, script, script.text or "", is_display)
    if scripts:
        content.discard(*content.with_class_like(_TYPESET))
    for element in content.with_tag("math"):
        _from_mathml(content, element)
    for element in content.with_class(*_SOURCES):
        _from_source(content, element)
    if _typesets_its_text(content):
        for text in _WITH_DELIMITERS(content.root):
            _from_text(content, text.getparent(), text.is_tail)


def _holds_tex(script: HtmlElement) -> bool:
    return script.get("type", "").startswith("math/tex")


def _typesets_its_text(content: Content) -> bool:
    page = content.root.getroottree()
    scripts = (*page.iter("script"), *content.root.iter("script"))
    return any(_TYPESETTERS.search(each.get("src", "")) for each in scripts)


def _from_text(content: Content, holder: HtmlElement, is_tail: bool) -> None:
    """Convert the formulas that are marked only by their delimiters."""
    text = (holder.tail if is_tail else holder.text) or ""
    for match in reversed(list(_IN_TEXT.finditer(text))):
        formula = tree.new("span")
        _formula(content, formula, match[match.lastindex or 0], not match[1])
        formula.tail, text = text[match.end() :], text[: match.start()]
        if is_tail:
            holder.tail = text
            holder.addnext(formula)
        else:
            holder.text = text
            holder.insert(0, formula)


def _formula(
    content: Content, element: HtmlElement, tex: str, is_display: bool
) -> None:
    content.replace(element, MATH, tex)
    if is_display:
        element.set("display", "")


def _from_mathml(content: Content, math: HtmlElement) -> None:
    is_display = math.get("display") == "block"
    whole = math
    # The same formula stands beside it once more, drawn for the eye.
    for depth, outer in enumerate(math.iterancestors()):
        if depth == 3 or outer is content.root:
            break
        if outer.tag == "mjx-container" or tree.has_class(outer, *_DRAWN):
            whole = outer
            is_display |= tree.has_class(outer, "katex-display")
    tex = math.get("alttext")
    for annotation in math.iter("annotation"):
        if "tex" in annotation.get("encoding", "").lower().split("/")[-1]:
            tex = annotation.text
    source = tex or tostring(math, encoding="unicode", with_tail=False)
    _formula(content, whole, source, is_display)
    if not tex:
        whole.set("mathml", "")


def _from_source(content: Content, element: HtmlElement) -> None:
    if element.tag == MATH or tree.holds(element, MATH, "img"):
        return
    numbers = tree.inner(element, "eqno", "title")
    text = tree.raw_text(element)
    for number in numbers:
        text = text.replace(tree.raw_text(number), "", 1)
    if match := _DELIMITED.fullmatch(text.strip()):
        numbers = [tree.take(number) for number in numbers]
        is_display = match.lastgroup is None
        _formula(content, element, match[match.lastindex or 0], is_display)
        for number in numbers:
            number.tag = "p"
            tree.put_after(element, number)
