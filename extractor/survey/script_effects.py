"""What a script may do to a page, judged by reading its code.

The main process imports this module, so it imports no parser.
"""

import re
from urllib.parse import unquote

from utils.records.analysis import ScriptEffect

# Comments and numbers are passed over.
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|\d[\w.]*|(?P<name>[\w$]+)|(?P<string>
    "(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?)""",
    re.DOTALL | re.VERBOSE,
)
_SENTENCE = re.compile(
    r"(?<![\w-])[^\W\d_]{2,}(?:[,:]? (?:[^\W_]+)){2,},? [^\W\d_]{2,}(?![\w-])"
    r"|(?:[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]|\\u[3-9a-dA-D]\w{3}){6}"
)
# Words for a developer or for a dialog box, and selectors.
_NOT_FOR_THE_PAGE = re.compile(
    r"(?:Error|console\.\w+|alert|confirm|prompt|querySelector(?:All)?|\.find"
    r"|Class|matchMedia)\s*\(\s*$|(?:throw|document\.title\s*=)\s*$"
)
_LOADS_DATA = re.compile(
    r"\bfetch\s*\(|XMLHttpRequest|ActiveXObject|\baxios\b|\bimport\b\s*[({*'\"]"
    r"|\bimport\s+\w+\s+from|\brequire(?:js)?\s*\(\s*\[|<scr['\"+ ]*ipt"
    r"|(?:\$|jQuery)\.(?:ajax|get|post|getJSON|getScript)\s*\("
    r"|\.load\s*\(\s*(?!function|\(|\))|createElement\s*\(\s*['\"]script"
)
_WRITES = re.compile(
    r"\.(?:(?:inner|outer)(?:HTML|Text)|textContent|nodeValue|href|src|srcdoc)"
    r"\s*\+?=(?!=)|\blocation\s*=(?!=)|\blocation\.(?:replace|assign)\b"
    r"|\.(?:write(?:ln)?|insert\w+|append\w*|prepend\w*|before|after|html|text"
    r"|replace(?:With|Child\w*)|createTextNode|attachShadow|setHTML\w*)"
    r"\s*\((?!\s*\))|\.(?:setAttribute|attr|prop)\s*\(\s*['\"](?:href|src)['\"]"
    r"\s*,|\beval\s*\(|\bcustomElements\b"
)
# With these, what a script writes may differ from one page to the next.
_DEPENDS_ON_THE_PAGE = re.compile(
    r"<(?:p|td|dd|pre|img|h[1-6])[\s>]|\.dataset\b|['\"\[]data-|\.data\s*\("
    r"|JSON\.parse|\batob\b|\bunescape\b|\.content\b|document\.(?:title|URL)"
    r"|\blocation\.(?:pathname|search|href(?!\s*=[^=]))|\bbody\.(?:id|className)"
)
_TRACKER = re.compile(
    r"(?i)google-?(?:analytics|tagmanager|syndication)|\bgtag\b|\b_[gp]aq\b"
    r"|plausible\.io|matomo|hotjar|clarity\.ms|adobedtm|cloudflareinsights"
    r"|platform\.twitter\.com|connect\.facebook\.net|b\.st-hatena\.com"
)
_LONGEST_TRACKER_SNIPPET = 1000
_FILE_END = (
    r"(?:[.-](?:v?\d+|[0-9a-f]{8,}|min|slim|bundle|umd|pack|core|global|prod"
    r"|production))*\.m?js$"
)
_IDLE_LIBRARY = re.compile(
    r"(?i)/(?:jquery(?:[.-](?:migrate|cookie))?|underscore|lodash|bootstrap"
    r"|popper|modernizr|html5(?:shiv)?|respond|polyfills?|clipboard|highlight"
    rf"|prettify|(?:elastic)?lunr|fuse|mark|anchor|purify){_FILE_END}"
)
# They draw from what a page marks for them, which its group tells apart.
_DRAWING_LIBRARY = re.compile(
    r"(?i)/(?:jquery[.-][\w-]+|prism|mathjax|tex-[\w-]+|katex|auto-render"
    rf"|mermaid|docsearch|foundation|react(?:-dom)?|tippy|headroom){_FILE_END}"
)


def effect_of_library(url: str) -> ScriptEffect | None:
    """None for a script that its address does not tell."""
    path = unquote(url.partition("?")[0])
    if _TRACKER.search(path) or _IDLE_LIBRARY.search(path):
        return ScriptEffect.NONE
    return ScriptEffect.ALIKE if _DRAWING_LIBRARY.search(path) else None


def effect_of_code(code: str) -> ScriptEffect:
    if _holds_sentence(code):
        return ScriptEffect.ANY
    if len(code) < _LONGEST_TRACKER_SNIPPET and _TRACKER.search(code):
        return ScriptEffect.NONE
    if _LOADS_DATA.search(code):
        return ScriptEffect.ANY
    if not _WRITES.search(code):
        return ScriptEffect.NONE
    if _DEPENDS_ON_THE_PAGE.search(code):
        return ScriptEffect.ANY
    return ScriptEffect.ALIKE


def _holds_sentence(code: str) -> bool:
    return any(
        token["string"]
        and _SENTENCE.search(re.sub("<[^<>]*>", "", token["string"]))
        and not _NOT_FOR_THE_PAGE.search(
            code, max(token.start() - 30, 0), token.start()
        )
        for token in TOKEN.finditer(code)
    )
