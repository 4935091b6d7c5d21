"""Reads a page's scripts and style sheets, and recognises its generator."""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from extractor.dom.links import LinkResolver
from extractor.dom.routes import loose_fragments
from extractor.dom.selecting import select
from extractor.generators import Profile
from utils import urls
from utils.records.analysis import ScriptEffect, SiteIndex

# Settings stand at the start of a script. Further on may be the page's text.
_INLINE_START = 1500
_EXECUTABLE = re.compile(r"|module|.*(java|ecma|j|live)script.*", re.DOTALL)


class PageScripts:
    """The scripts, style sheets and meta elements of one page.

    `text` is the form in which the patterns of a `Profile` are searched.
    """

    def __init__(self, document: HtmlElement) -> None:
        self._document = document
        self.addresses: list[str] = []
        self.code = document.xpath("body/@onload", smart_strings=False)
        lines = [f"html {name}={value}" for name, value in document.items()]
        for element in document.iter("meta", "link", "script"):
            if element.tag == "script":
                lines.append(self._add_script(element))
            elif element.get("name", "").lower() == "generator":
                lines.append(f"generator {element.get('content')}")
            elif name := element.get("name") or element.get("property"):
                content = element.get("content", "")[:_INLINE_START]
                lines.append(f"meta {name}={content}")
            elif "stylesheet" in element.get("rel", "").lower():
                lines.append(f"link {element.get('href')}")
        self.text = "\n".join(" ".join(line.split()) for line in lines)

    def _add_script(self, script: HtmlElement) -> str:
        if not _EXECUTABLE.fullmatch(script.get("type", "").strip().lower()):
            return ""
        if address := script.get("src", "").strip():
            self.addresses.append(address)
            return f"script {address}"
        if code := (script.text or "").strip():
            self.code.append(code)
        return self.line_of(code)

    @staticmethod
    def line_of(code: str) -> str:
        return " ".join(["inline", *code[:_INLINE_START].split()])

    def _search(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text, re.MULTILINE)

    def recognise(self, profiles: Sequence[Profile]) -> Profile | None:
        """The first profile that knows the page."""
        for profile in profiles:
            if any(map(self._search, profile.marks)) or any(
                select(self._document, each) for each in profile.detect
            ):
                return profile
        return None

    def known_effect(self, profile: Profile, line: str) -> ScriptEffect | None:
        """What the profile says of the script on a line of the script list."""
        for mark, pattern in profile.idle_theme_scripts:
            if re.search(pattern, line) and self._search(mark):
                return ScriptEffect.NONE
        if any(re.search(each, line) for each in profile.idle_scripts):
            return ScriptEffect.NONE
        if any(re.search(each, line) for each in profile.stock_scripts):
            return ScriptEffect.ALIKE
        return None

    def loose_fragments(self, profile: Profile, url: str) -> frozenset[str]:
        """Those that a script might take for routes. A generator that lists
        its pages has no need of them."""
        is_known = profile.hash_routes or profile.index_files
        if is_known or not (self.addresses or self.code):
            return frozenset()
        return loose_fragments(self._document, url)

    def _root(self, profile: Profile, base_url: str) -> str:
        way = next(filter(None, map(self._search, profile.root)), None)
        if way is None:
            return ""
        folder = way[1].removesuffix("/") + "/" if way[1] else "./"
        root = urls.resolve(base_url, folder)
        return urls.folder_of(root) if root and urls.is_web(root) else ""

    def manual(self, profile: Profile, resolver: LinkResolver) -> str:
        """The generator's root, or else the deepest folder that the page
        shares with a style sheet: a build keeps its own beside its pages."""
        own = urls.folder_of(resolver.page_url)
        root = self._root(profile, resolver.base_url)
        if root and own.startswith(root):
            return root
        sheets = resolver.resolve_all(re.findall("(?m)^link (.+)", self.text))
        top = urls.split(own).origin + "/"
        while own != top and not any(s.startswith(own) for s in sheets):
            own = own[: own.rindex("/", 0, -1) + 1]
        return own

    def site_indexes(
        self, profile: Profile, base_url: str
    ) -> tuple[SiteIndex, ...]:
        root = self._root(profile, base_url)
        found = []
        for file in profile.index_files:
            match = self._search(file.when)
            if match and file.path and root:
                found.append(SiteIndex(root + file.path, file.reader))
            elif match and not file.path:
                url = urls.resolve(base_url, match[1])
                if url and urls.is_web(url):
                    found.append(SiteIndex(url, file.reader))
        return tuple(found)
