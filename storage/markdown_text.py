"""Write a site's words and paths into Markdown that we compose ourselves."""

import re
from urllib.parse import quote

# Backslashes only where Python-Markdown knows them too; entities elsewhere.
_BACKSLASHED = re.compile(r"[\\`*\[\]#]|(?<![^\W_])_|_(?![^\W_])")
_AS_ENTITY = re.compile(
    r"[<>&$~^|]|=(?==)|%(?=%)|:(?=::|//)|(?<=www)\.|@|^[-+]"
)
_LIST_MARKER = re.compile(r"^(\d+)([.)])(?= |$)")
_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")
_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_UNSAFE_IN_PATH = re.compile(r"[\x00-\x20\"#%&()<>?\[\\\]^`{|}]")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def escape(text: str) -> str:
    """Inline text that no flavour reads as markup."""
    pieces = _AS_ENTITY.split(one_line(text))
    entities = _AS_ENTITY.findall(one_line(text))
    return "".join(
        _BACKSLASHED.sub(r"\\\g<0>", piece)
        + (char and _NAMED.get(char, f"&#{ord(char)};"))
        for piece, char in zip(pieces, [*entities, ""], strict=True)
    )


def escape_line(text: str) -> str:
    """The same, for text that opens a block."""
    return _LIST_MARKER.sub(r"\1\\\2", escape(text))


def encode_path(path: str) -> str:
    return _UNSAFE_IN_PATH.sub(lambda char: quote(char[0], safe=""), path)
