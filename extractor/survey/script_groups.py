"""Groups pages by their scripts, so that one rendering can test a group.

The pages of a group run the same code, and have the same kinds of empty
element for that code to fill.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from lxml.html import HtmlElement

from extractor.dom.links import LinkResolver
from extractor.dom.passages import WAITING
from extractor.generators import Profile
from extractor.survey.script_effects import (
    TOKEN,
    effect_of_code,
    effect_of_library,
)
from extractor.survey.scripts import PageScripts
from utils import urls
from utils.records.analysis import ScriptEffect

# A bundler's file: its name, if it has one, and a hash of its content.
_CHUNK = re.compile(r"/(?:([^/]*)[-.])?[0-9a-f]{8,}(?:\.chunk)?\.m?js$")
_CONTAINERS = frozenset(
    ("div", "section", "article", "p", "pre", "ul", "ol", "table", "tbody")
)
_FOR_A_SCRIPT = re.compile(
    r"(?i)lazy|placeholder|skeleton|spinner|loading|mermaid|chart"
)
# Vue and Astro mark every element so, for their style sheets.
_DATA = re.compile(r"(data-(?!v-|astro-)|hx-|.*include).*")
_NO_COMPONENT = ("vault-", "mjx-")
_WAITING_LENGTH = 60


class ScriptGroup(NamedTuple):
    """The group of a page, and what is known of its scripts' effect.

    `name` is empty when no script could add to the page. `unread` are the
    URLs of the scripts that `effect` does not cover.
    """

    name: str = ""
    effect: ScriptEffect = ScriptEffect.NONE
    unread: tuple[str, ...] = ()


def script_group(
    scripts: PageScripts,
    profile: Profile,
    resolver: LinkResolver,
    content: HtmlElement,
    *,
    looks_empty: bool,
    has_loose_fragments: bool,
) -> ScriptGroup:
    if not scripts.addresses and not scripts.code:
        return ScriptGroup()
    parts: set[str] = set()
    effect, unread = ScriptEffect.NONE, []
    for address in scripts.addresses:
        url = resolver.resolve(address) or ""
        known = scripts.known_effect(profile, f"script {address}")
        known = effect_of_library(url) if known is None else known
        if url and known is not ScriptEffect.NONE:
            # A query is a cache buster far more often than another program.
            parts.add(_without_page(url.partition("?")[0], resolver.page_url))
            effect = max(effect, known or effect)
            unread += [url] * (known is None)
    for code in scripts.code:
        known = scripts.known_effect(profile, scripts.line_of(code))
        if known is not ScriptEffect.NONE:
            identifiers, own_effect = _read_inline(code)
            parts.update(identifiers, [f"inline {known or own_effect}"])
            effect = max(effect, known or own_effect)
    if parts:
        # Either may choose the topic that a shell shows.
        query = parse_qsl(urls.split(resolver.page_url).query, True)
        parts.update(f"?{name if value else ''}" for name, value in query)
        parts.update(["#"] * has_loose_fragments)
    gaps = set(_gaps(content))
    if looks_empty or profile.wait_for:
        gaps.add("empty")
    # An empty block with an id is mostly an anchor. A library or a stock
    # script may fill any other gap.
    if gaps - {"[id]"}:
        effect = max(effect, ScriptEffect.ALIKE)
    if not (parts or gaps):
        return ScriptGroup()
    joined = "\n".join(sorted({profile.name, *parts, *gaps})).encode()
    name = hashlib.sha256(joined).hexdigest()[:16]
    return ScriptGroup(name, effect, tuple(unread))


def _without_page(script: str, page: str) -> str:
    """A bundler gives each page a chunk that repeats the page's own text."""
    chunk = _CHUNK.search(script)
    if chunk is None:
        return script
    name = unquote(chunk[1] or "")
    path = unquote(urls.split(page).path)
    own = re.sub(r"(/|/index\.html?|\.html?)$", "", path).rpartition("/")[2]
    is_hash = re.fullmatch(r"[0-9a-f]*", name)
    return "chunk" if is_hash or name in (own, "index", "page") else script


@lru_cache(maxsize=16)
def _read_inline(code: str) -> tuple[frozenset[str], ScriptEffect]:
    """The identifiers of an inline script, and its effect."""
    names = frozenset(token["name"] or "" for token in TOKEN.finditer(code))
    return names - {"", "true", "false", "null"}, effect_of_code(code)


def _gaps(content: HtmlElement) -> Iterator[str]:
    """Components, and blocks that are empty or ask the reader to wait."""
    for element in content.iterdescendants():
        tag = element.tag
        if tag not in _CONTAINERS:
            if "-" in str(tag) and not str(tag).startswith(_NO_COMPONENT):
                yield f"<{tag!s}>"
        elif not len(element):
            text = (element.text or "").strip()
            if not text:
                yield from _marks(element)
            elif len(text) < _WAITING_LENGTH and WAITING.search(text):
                yield "waiting"


def _marks(empty: HtmlElement) -> Iterator[str]:
    """What a script could find an empty element by."""
    for name, value in empty.items():
        if name == "id" or _DATA.fullmatch(str(name)):
            yield f"[{name!s}]"
        elif name == "class" and (word := _FOR_A_SCRIPT.search(value)):
            yield f".{word[0]}"
