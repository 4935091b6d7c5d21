"""A portal of any size, whose pages are made when they are asked for."""

import random
import re

PAGES_PER_MANUAL = 100

_ADDRESS = re.compile(r"/m(\d+)/(?:p(\d+)\.html|index\.html)?")
_WORDS = (
    "設定 画面 承認 申請 テナント ログ 権限 ファイル 接続 起動 server token "
    "route queue cache index module session"
).split()
_THEME_SCRIPT = b"document.documentElement.className = 'scripted';"


class GeneratedSite:
    """A portal that makes each page's HTML from its path."""

    def __init__(self, pages: int) -> None:
        self._manuals = max(pages // PAGES_PER_MANUAL, 1)

    def __call__(self, path: str) -> bytes | None:
        if path == "/theme.js":
            return _THEME_SCRIPT
        if path in ("/", "/index.html"):
            manuals = {f"m{n}/": f"Manual {n}" for n in range(self._manuals)}
            return _page("Portal", _list(manuals), "")
        match = _ADDRESS.fullmatch(path)
        if not match:
            return None
        chapters = _list(
            {f"p{n}.html": f"Chapter {n}" for n in range(1, PAGES_PER_MANUAL)}
        )
        if not match[2]:
            return _page(f"Manual {match[1]}", chapters, "")
        chance = random.Random(path)
        sections = "".join(self._section(n, chance) for n in range(4))
        return _page(f"Chapter {match[2]}", sections, chapters)

    def _section(self, number: int, chance: random.Random) -> str:
        def words(count: int) -> str:
            return " ".join(chance.choices(_WORDS, k=count))

        manual = chance.randrange(self._manuals)
        chapter = chance.randrange(1, PAGES_PER_MANUAL)
        rows = "".join(
            f"<tr><td><code>{words(1)}</code><td>{words(6)}" for _ in range(4)
        )
        return (
            f'<h2 id="s{number}">{words(3)}</h2><p>{words(60)} '
            f'<a href="../m{manual}/p{chapter}.html#s{number}">{words(2)}</a>'
            f'<pre><code class="language-sh">{words(8)}\n{words(5)}</code>'
            f"</pre><table><tr><th>Name<th>Meaning{rows}</table>"
            '<div class="admonition note"><p class="admonition-title">Note'
            f"<p>{words(20)}</div>"
        )


def _list(links: dict[str, str]) -> str:
    items = (f'<li><a href="{to}">{text}</a>' for to, text in links.items())
    return f"<ul>{''.join(items)}</ul>"


def _page(title: str, content: str, menu: str) -> bytes:
    return (
        f'<!DOCTYPE html><html lang="ja"><meta charset="utf-8"><title>{title}'
        '</title><script src="/theme.js"></script><body>'
        f"<div>{menu}</div><div><h1>{title}</h1>{content}</div>"
        "<footer>A generated site</footer>"
    ).encode()
