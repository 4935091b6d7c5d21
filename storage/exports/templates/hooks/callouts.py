"""Gives every call-out its box, and a title in the site's language.

GitHub allows no title on a call-out's first line, so the pages have it in
bold on the second. GitHub also knows call-outs only at the top level. In a
list, a call-out is therefore a quote that starts with a bold title. In a
table's cell, it is that title on a line of its own.
"""

import re
from typing import Any

# The titles that tell a call-out's kind. The first is the usual Japanese one.
_TITLES = {
    "note": "補足 注 注記 注釈 メモ 参考 備考 コラム 情報 note info",
    "tip": "ヒント tip hint",
    "important": "重要 important",
    "warning": "注意 ご注意 注意事項 警告 非推奨 warning attention deprecated",
    "caution": "危険 caution danger",
}
_KINDS = {word: kind for kind in _TITLES for word in _TITLES[kind].split()}
_TEAM_TITLES = ("Team note", "チームのメモ")

_BOLD = r"<strong>(?P<title>(?:(?!</strong>).)+)</strong>"
_OPENING = re.compile(
    r'<div class="admonition (?P<kind>\w+)">\s*'
    r'<p class="admonition-title">(?P<default>\w+)</p>'
    rf"(?:\s*<p>{_BOLD}</p>)?"
)
_QUOTE = re.compile(rf"<blockquote>\s*<p>{_BOLD}</p>")
_IN_CELL = re.compile(
    rf"(?:<br>|(?<=<td>)){_BOLD}<br>(?P<text>.+?)(?:<br>|(?=</td>))"
)


def on_page_content(html: str, config: Any, **_: Any) -> str:
    def retitled(found: re.Match[str]) -> str:
        kind, title = found["kind"], found["title"] or found["default"]
        is_japanese = config.theme["language"] == "ja"
        if is_japanese and title.lower() == kind and kind in _TITLES:
            title = _TITLES[kind].split()[0]
        return _opening("div", title, kind)

    html = _OPENING.sub(retitled, html)
    html = _QUOTE.sub(lambda m: _opening("blockquote", m["title"]), html)
    return _IN_CELL.sub(_box_in_cell, html)


def _opening(tag: str, title: str, kind: str = "") -> str:
    kind = kind or _KINDS.get(title.lower(), "note")
    kind += " team-note" * (title in _TEAM_TITLES)
    heading = f'<p class="admonition-title">{title}</p>'
    return f'<{tag} class="admonition {kind}">{heading}'


def _box_in_cell(found: re.Match[str]) -> str:
    """The cell does not show where the call-out ends, so one line is boxed."""
    if found["title"].lower() not in _KINDS:
        return found[0]
    return f"{_opening('div', found['title'])}<p>{found['text']}</p></div>"
