"""Formulas become TeX, from KaTeX, MathJax, MathML or marked-up source."""

import re

from lxml.html import HtmlElement, tostring

from extractor.content import Content
from extractor.markdown.canonical import MATH
from extractor.rewrites import tree

_TYPESET = re.compile(r"MathJax(_\w+)?|MJX_Assistive_MathML")
_SOURCES = ("math", "arithmatex", "stemblock", "formulaDsp", "mathjax")
_DELIMITED = re.compile(
    r"\\\((?P<inline>.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(?P<dollar>.*)\$"
    r"|(\\begin\{.*\})",
    re.DOTALL,
)


def rewrite_math(content: Content) -> None:
    scripts = [
        script
        for script in tree.with_tag(content, "script")
        if script.get("type", "").startswith("math/tex")
    ]
    for script in scripts:
        is_display = "mode=display" in script.get("type", "")
        _formula(content, script, script.text or "", is_display)
    if scripts:
        tree.discard_all(content, tree.with_class_like(content, _TYPESET))
    for element in tree.with_tag(content, "math"):
        _from_mathml(content, element)
    for element in tree.with_class(content, *_SOURCES):
        _from_source(content, element)


def _formula(
    content: Content, element: HtmlElement, tex: str, is_display: bool
) -> None:
    tree.replace(content, element, MATH, tex)
    if is_display:
        element.set("display", "")


def _from_mathml(content: Content, math: HtmlElement) -> None:
    is_display = math.get("display") == "block"
    whole = math
    # The same formula stands beside it once more, drawn for the eye.
    for depth, outer in enumerate(math.iterancestors()):
        if depth == 3 or outer is content.root:
            break
        if outer.tag == "mjx-container" or tree.has_class(
            outer, "katex", "katex-display", "mwe-math-element"
        ):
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
