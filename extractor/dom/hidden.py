"""Finds the elements that are hidden by their own attributes."""

import re

from lxml.html import HtmlElement

_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def is_hidden(element: HtmlElement) -> bool:
    return (
        element.get("hidden") is not None
        or bool(_NOT_SHOWN.search(element.get("style", "")))
        or (element.tag == "dialog" and element.get("open") is None)
    )
