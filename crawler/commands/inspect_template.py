"""The learnt template of a page, as `inspect` prints it."""

import json
import re
from collections.abc import Iterator

from storage.db.templates import TemplateStore
from utils.records.analysis import Analysis
from utils.records.template import (
    ENOUGH_PAGES,
    TITLE_TAG,
    Layout,
    template_for,
)
from utils.urls import page_key


def describe_template(
    analysis: Analysis, store: TemplateStore, is_switched_on: bool
) -> Iterator[str]:
    layout = analysis.explanation.layout if analysis.explanation else Layout()
    manual = page_key(analysis.manual) if analysis.manual else ""
    if not is_switched_on:
        yield "Template:  none, because learn_template is false"
    elif not template_for(store.all(), manual).layouts:
        yield (
            f"Template:  none yet; a crawl learns it from {ENOUGH_PAGES} or "
            "more pages that are built alike"
        )
    elif layout.rules() == Layout().rules():
        yield "Template:  learnt, and it adds no selector for this page"
    else:
        yield "Template:  learnt; paste it into the config to change it"
        yield from ("", *_as_config(layout, manual), "")


def _as_config(layout: Layout, manual: str) -> Iterator[str]:
    yield "rules:"
    yield f"  - match: {_quoted(re.escape(manual))}"
    if layout.content:
        yield f"    content_selectors: [{_quoted(layout.content)}]"
    if layout.title not in ("", TITLE_TAG):
        yield "    treat_as:"
        yield f"      {_quoted(layout.title)}: title"
    if drops := [drop for drop in layout.drops if drop.is_inside]:
        yield "    remove_selectors:"
    for drop in drops:
        yield f"      - {_quoted(drop.selector)}  # {drop.example[:40]}"


def _quoted(text: str) -> str:
    """As a YAML string."""
    if "'" in text:
        return json.dumps(text, ensure_ascii=False)
    return f"'{text}'"
