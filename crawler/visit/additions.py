"""Finds out whether a rendering has content that the plain page lacks."""

import re
from collections import Counter

from utils.records.analysis import Analysis
from utils.records.compiled import CompiledPage, Reference
from utils.urls import is_web, page_key

# A tick or a circle in a cell says as much as a word.
_WORD = re.compile(r"\w+|[\u00d7\u2190-\u2bff]")
# Stands for the destination of a link within the page.
_HERE = "\0"
_CONTENTS_ENTRY = re.compile(rf"[\W\d]*\[.*\]\({_HERE}\)\s*")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d? ?日?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    rf"|\b{_MONTH} \d\d?\w*,? \d{{4}}|\b\d\d?\w* {_MONTH},? \d{{4}}"
    r"|\b(\d+|an?) \w+ ago\b|\d+ ?(分|時間|日|週間|か月|ヶ月|年)前"
    r"|(©|\(c\)|copyright) ?[-–\d ]{4,}",
    re.IGNORECASE,
)
_STAMP = re.compile(
    r"(?i)updated|modified|edited|generated|printed|viewed|today|copyright|©"
    r"|更新|作成|印刷"
)
_STAMP_LENGTH = 80
_MOST_STAMPS = 2
_HEADING_LENGTH = 25
# No app's shell is this long, so a script that calls it an error is wrong.
_SURELY_A_PAGE = 500


def adds_content(url: str, plain: Analysis, rendered: Analysis) -> bool:
    """Whether a rendering adds more than a menu, a date or buttons."""
    before, after = plain.compiled, rendered.compiled
    if not (before and after):
        return plain.kind != rendered.kind and (
            before is None
            or rendered.kind == "login"
            or len(before.markdown) < _SURELY_A_PAGE
        )
    if _targets(after, url) - _targets(before, url):
        return True
    old, new = _lines(before, url), _lines(after, url)
    changed = _without_contents(list((new - old).elements()))
    undated = [line for line in changed if not _is_stamp(line)]
    if len(changed) - len(undated) <= _MOST_STAMPS:
        changed = undated
    return bool(_words(changed) - _words(list((old - new).elements())))


def _targets(page: CompiledPage, url: str) -> set[str]:
    """A script may add a query to a link, to pass on where it was clicked."""

    def key(address: str) -> str:
        address = address.partition("?")[0]
        return page_key(address) if is_web(address) else address

    return {key(each.url) for each in page.references} - {key(url)}


def _lines(page: CompiledPage, url: str) -> Counter[str]:
    def destination(reference: Reference) -> str:
        return _HERE if reference.url == url else ""

    return Counter(page.fill(destination).splitlines())


def _without_contents(lines: list[str]) -> list[str]:
    """Leaves out a list of the page's own sections, and its heading."""
    kept: list[str] = []
    is_first = True
    for line in filter(str.strip, lines):
        if not _CONTENTS_ENTRY.fullmatch(line):
            kept.append(line)
        elif is_first:
            is_first = False
            if kept and len(kept[-1]) < _HEADING_LENGTH:
                kept.pop()
    return kept


def _is_stamp(line: str) -> bool:
    rest, dates = _DATE.subn("", line)
    return (
        dates > 0
        and len(line) <= _STAMP_LENGTH
        and bool(_STAMP.search(line) or not re.search(r"[^\W\d]{3}", rest))
    )


def _words(lines: list[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(lines)))
