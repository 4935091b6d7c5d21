"""Keeps a site's text from being read as Markdown, in any reader of the vault.

`escape_page_text` is for the text of a page. It knows the flavour and the
line, and escapes as little as it can, so that grep still finds the words.
Pandoc's own escapes are not used, because they show as backslashes in MkDocs
and miss several of Obsidian's marks.

`escape` and `escape_line` are for titles and labels in the files that we
compose ourselves, such as the contents. They escape every sign that could be
markup.
"""

import re
from html.entities import html5
from urllib.parse import quote

from utils.records.compiled import Flavor

_SUSPECT = re.compile(r"[\\`*_\[\]#<>&$~|^=%]|:(?:::|//)|www\.")
_MISREAD = re.compile(
    r"""
      # A star between spaces, a backslash in a path, a "<" that can open no
      # tag or address, and a word in brackets that no link can follow.
      (?P<safe> (?<=[ ])\*(?=[ ])
        | \\(?=[^\W_])
        | <(?=[\d=-]|[^\x00-\x7f])(?![^ ]*@)
        | (?<![][!^\\])\[(?![xX]\]|TOC\]|(?<=^\[).\])
          [^\W_](?:[^\W_]|[ .,/-])*\](?=[^][(:{]) )
    | [\\`*\[\]$~]
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<![A-Za-z0-9])\#
    | <(?!=?[ ]) | &(?=\#|\w+;)
    | =(?==) | %(?=%) | :(?=::)
    | (?<!\S)\^(?![ ]) | \^$
    """,
    re.VERBOSE,
)
# GitHub would make a link of these and show the escapes inside it.
_AUTOLINK = re.compile(r"(?:(?<=tps)|(?<=tp)):(?=//\w)|(?<=www)\.", re.I)
_BLOCK_MARKER = re.compile(
    r"[-+*](?=\s|$)|[-+:=](?=[-:|\s]*$)|[>|]|!(?=!!)|\d+[.)](?=\s|$)"
)
_MISREAD_IN_HTML = re.compile(
    r"[\\`*\[\]<$~|\t]|(?<![^\W_])_|_(?![^\W_])|&(?=#|\w+;)|=(?==)|%(?=%)"
    r"|:(?=//)|(?<=www)\.|(?<!\w)#"
)
_HARMLESS_START = re.compile(
    r"\s*(?:$|[\w\x80-\U0010ffff!-#%-<>-~]|\$(?![=!])|=$)"
)
_HALF_ESCAPED = re.compile(r"\\([=%])\1")
_BACKSLASHED = "\\`*_[]#-+.)"
_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_TEX_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")
_TEX_NESTED = re.compile(r"(?<!\\)\$(.*?)(?<!\\)\$")
# Backslashes only where Python-Markdown knows them too; entities elsewhere.
_WITH_BACKSLASH = r"[\\`*\[\]#]|(?<![^\W_])_|_(?![^\W_])"
_AS_ENTITY = r"[<>&$~^|@]|=(?==)|%(?=%)|:(?=::|//)|(?<=www)\."
_INLINE = re.compile(f"({_WITH_BACKSLASH})|{_AS_ENTITY}")
_BLOCK_START = re.compile(
    rf"{_WITH_BACKSLASH}|{_AS_ENTITY}|^[-+]|(?<=\d)[.)](?!\S)"
)
_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")
_ENTITY = re.compile(r"&([A-Za-z0-9]+;?)")
_UNSAFE_IN_PATH = re.compile(r"[\x00-\x20\"#%()<>?\[\\\]^`{|}]")


def entity(char: str) -> str:
    return _NAMED.get(char) or f"&#{ord(char)};"


def needs_care(text: str) -> bool:
    """False when `text` means nothing to Markdown in the middle of a line."""
    return _SUSPECT.search(text) is not None


def escape_char(char: str, flavor: Flavor) -> str:
    # Obsidian documents backslashes; Python-Markdown knows only a few.
    if char in _BACKSLASHED or flavor == "obsidian":
        return "\\" + char
    return entity(char)


def escape_page_text(
    text: str, flavor: Flavor, in_link: bool = False, unpaired: str = ""
) -> str:
    """Escapes as little as `flavor` needs.

    `unpaired` marks stand once in the line, and so mark nothing.
    """

    def spelled(match: re.Match[str]) -> str:
        if match["safe"] or match[0] in unpaired:
            return match[0]
        return escape_char(match[0], flavor)

    escaped = _MISREAD.sub(spelled, text)
    if flavor == "obsidian":
        # With both halves escaped, no search for the pair can find one.
        escaped = _HALF_ESCAPED.sub(r"\\\1\\\1", escaped)
    if in_link:
        return escaped
    return _AUTOLINK.sub(lambda match: entity(match[0]), escaped)


def escape_line_start(escaped: str, flavor: Flavor) -> str:
    marker = _BLOCK_MARKER.match(escaped)
    if not marker:
        return escaped
    at = marker.end() - 1
    return escaped[:at] + escape_char(escaped[at], flavor) + escaped[at + 1 :]


def escape_html(text: str) -> str:
    """For text between HTML tags, where Markdown is read too."""
    return _MISREAD_IN_HTML.sub(lambda match: entity(match[0]), text)


def inert(code: str, flavor: Flavor) -> str:
    """Obsidian's plugins run code that starts with a sign of theirs, so only
    the starts that are known to be harmless stay as they are."""
    is_query = code.lstrip().startswith("=")
    if _HARMLESS_START.match(code) or (is_query and flavor == "portable"):
        return code
    return "\N{WORD JOINER}" + code


def safe_tex(tex: str, in_cell: bool = False) -> str:
    """One line of the same TeX that is harmless where math is not known."""
    tex = " ".join(_TEX_COMMENT.sub(r"\1", tex).split())
    tex = _TEX_NESTED.sub(r"\\(\1\\)", tex)
    tex = re.sub(r"<(?=\S)", "< ", tex).replace("](", "] (")
    tex = tex.replace("`", "\u2018")
    if in_cell:
        tex = tex.replace("\\|", "\\Vert ").replace("|", "\\vert ").rstrip()
    return tex + " {}" if tex.endswith("\\") else tex


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def escape(text: str) -> str:
    """Escapes a label so that no flavour reads it as markup, in any place."""
    return _INLINE.sub(
        lambda char: "\\" + char[0] if char[1] else entity(char[0]),
        one_line(text),
    )


def escape_line(text: str) -> str:
    """The same for text that opens a block, in entities alone.

    MkDocs does not undo backslashes in the captions of a navigation file.
    """
    return _BLOCK_START.sub(lambda char: entity(char[0]), one_line(text))


def encode_path(path: str) -> str:
    return with_safe_ampersands(
        _UNSAFE_IN_PATH.sub(lambda char: quote(char[0], safe=""), path), "%26"
    )


def with_safe_ampersands(destination: str, stand_in: str) -> str:
    """Obsidian leaves `%26` undecoded, so `&` stays as it is, unless a parser
    would take it for the start of an entity."""
    return _ENTITY.sub(
        lambda found: (stand_in if found[1] in html5 else "&") + found[1],
        destination,
    )


def fence_for(text: str, shortest: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest + 1)


def code_span(text: str) -> str:
    fence = fence_for(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
