"""The HTML that rewrites aim at: standard elements, and these few more.

<pre vault-language="sql">     code in a named language
<pre vault-highlighted="2 4-6"> with these lines set off
<a vault-label="get">          a link in code, for the line below it
<vault-callout kind="note">    a call-out, which may start with a
<vault-title>                  title
<vault-math display mathml>    TeX as text; both attributes are optional
<vault-noteref number="1">     a reference to
<vault-note number="1">        a footnote
<h6 vault-rank="8">            a heading that lies deeper than HTML can say
"""

from lxml.etree import XPath

LANGUAGE = "vault-language"
HIGHLIGHTED = "vault-highlighted"
LABEL = "vault-label"
RANK = "vault-rank"
CALLOUT = "vault-callout"
CALLOUT_TITLE = "vault-title"
MATH = "vault-math"
NOTE = "vault-note"
NOTE_REFERENCE = "vault-noteref"

CALLOUT_KINDS = ("note", "tip", "important", "warning", "caution")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCK_TAGS = """
address article aside blockquote body caption center dd details dialog dir div
dl dt fieldset figcaption figure footer form header hgroup hr legend li main
menu nav ol p pre section summary table tbody td tfoot th thead tr ul
"""
BLOCKS = frozenset(
    (*_BLOCK_TAGS.split(), *HEADINGS, CALLOUT, CALLOUT_TITLE, NOTE)
)
# These mean nothing once they are out of their place in the page.
BOUND_TAGS = (
    *("html", "body", "main", "dialog", "form", "li", "dt", "dd"),
    *("thead", "tbody", "tfoot", "tr", "td", "th"),
)

names_within = XPath(
    "descendant-or-self::*/@id | descendant-or-self::a/@name",
    smart_strings=False,
)
