"""Turns what people write in Obsidian into Markdown for site generators."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from storage.vault.hrefs import ABSOLUTE
from storage.vault.merge.units import Unit, join, split
from utils.escaping import escape

# Gives the destination for a file's name and a fragment, or "" if none.
Resolver = Callable[[str, str], str]

_CODE_SPAN = r"(?P<code>(?<!\\)(?P<ticks>`+).*?(?P=ticks))"
_CODE_BLOCK = r"(?ms:^[ \t>]*(?P<fence>`{3,}|~{3,}).*?^[ \t>]*(?P=fence))"
_COMMENT = re.compile(
    rf"{_CODE_BLOCK}|{_CODE_SPAN}|(?P<hidden>(?s:%%.*?(?:%%|\Z)|<!--.*?-->))"
)
_INLINE = re.compile(
    rf"{_CODE_SPAN}"
    r"|(?<!\\)(?P<embed>!?)\[\[(?P<wiki>[^\[\]|]+?)"
    r"(?:\\?\|(?P<alias>[^\[\]]*))?\]\]"
    r"|(?<!\\)(?P<bang>!?)\[(?P<label>(?:\\.|\[[^\[\]]*\]|[^\[\]\\])*)\]"
    r"\((?:<(?P<spaced>[^<>]*)>|(?P<url>(?:\([^()]*\)|[^()\s])*))"
    r'(?: +"[^"]*")?\)'
    r'|(?<=\s)(?P<attribute>src|href)="(?P<value>[^"]*)"'
    r"|==(?P<marked>[^=\s](?:[^=]*[^=\s])?)=="
    r"|(?:^|\s)\^[A-Za-z0-9-]+$"
    r"|\[\^(?P<footnote>[^\]\s]+)\]"
)
_PICTURE = re.compile(r"\.(avif|bmp|gif|jpe?g|png|svg|webp)$", re.IGNORECASE)
_SIZE = re.compile(r"\d+(x\d+)?")
_ITEM_OR_ROW = re.compile(r"\s*(?:[-*+] |\d+\. |\|)")


def without_comments(text: str) -> str:
    """Obsidian shows no comment, so none is published. Lines stay."""
    return _COMMENT.sub(
        lambda m: "\n" * m[0].count("\n") if m["hidden"] else m[0], text
    )


def portable_text(text: str, resolve: Resolver) -> str:
    """A link that leads nowhere leaves its words, so that the site builds."""
    units: list[Unit] = []
    in_list = False
    for unit in split(text):
        is_item = bool(_ITEM_OR_ROW.match(unit.text))
        # MkDocs starts a list or a table only after an empty line.
        gap = unit.gap or int(is_item and not in_list)
        in_list = is_item or (in_list and (not gap or unit.text[0] in " \t"))
        line = unit.text if unit.is_code else _inline(unit.text, resolve)
        units.append(Unit(line, gap))
    return join(units).strip("\n")


def _inline(line: str, resolve: Resolver) -> str:
    def destination(url: str) -> str:
        name, _, fragment = url.partition("#")
        if ABSOLUTE.match(url):
            return url.replace(" ", "%20")
        return resolve(unquote(name), unquote(fragment))

    def converted(found: re.Match[str]) -> str:
        if found["wiki"]:
            name, _, fragment = found["wiki"].strip().partition("#")
            alias = found["alias"] or ""
            if not alias or (found["embed"] and _SIZE.fullmatch(alias)):
                alias = " > ".join(filter(None, (name, fragment)))
            bang = found["embed"] if _PICTURE.search(name) else ""
            return _link(bang, escape(alias), resolve(name.strip(), fragment))
        if found["label"] is not None:
            url = destination(found["spaced"] or found["url"] or "")
            return _link(found["bang"], _inline(found["label"], resolve), url)
        if found["attribute"]:
            url = destination(found["value"]) or found["value"]
            return f'{found["attribute"]}="{url}"'
        if found["marked"]:
            return f"<mark>{_inline(found['marked'], resolve)}</mark>"
        if found["footnote"] and found["footnote"][0].isalnum():
            # The site's own footnotes have the plain numbers.
            return f"[^note-{found['footnote']}]"
        return found[0] if found["code"] or found["footnote"] else ""

    return _INLINE.sub(converted, line)


def _link(bang: str, words: str, destination: str) -> str:
    return f"{bang}[{words}]({destination})" if destination else words
