"""Reports the text that rewrites and plugins delete."""

import json
from collections.abc import Iterable

from lxml.html import HtmlElement

from extractor.dom import tree
from extractor.main_content import vocabulary
from extractor.main_content.text_stats import PARAGRAPH_SIZE
from utils.records.compiled import Doubt
from utils.text import letters, size_of

BY_PLUGIN = "plugins: without the one that has this rule"

_LEAST_SENTENCE = 16
_MOST = 20
_QUOTED = 200
_PHRASE = 40


def doubt_about(rule: str, text: str, advice: str = "") -> Doubt:
    phrase = text[:_PHRASE]
    if len(text) > _PHRASE:
        phrase = phrase.rpartition(" ")[0] or phrase
    setting = f"keep_text: [{json.dumps(phrase, ensure_ascii=False)}]"
    return Doubt(rule, text[:_QUOTED], advice or setting)


def is_prose(text: str) -> bool:
    """Whether a text is too long to be a label that a rewrite has checked."""
    if len(text) < _LEAST_SENTENCE / 2:
        return False
    size = size_of(text)
    return size >= 2 * PARAGRAPH_SIZE or (
        size >= _LEAST_SENTENCE and bool(vocabulary.SENTENCE.search(text))
    )


def doubt_deletions(
    deleted: Iterable[tuple[str, str]], rest: HtmlElement, advice: str = ""
) -> list[Doubt]:
    """`deleted` pairs rules with texts. Those still in `rest` are not lost."""
    texts = list(dict.fromkeys(deleted))
    said = letters(tree.raw_text(rest)) if texts else ""
    return [
        doubt_about(rule, " ".join(text.split()), advice)
        for rule, text in texts
        if letters(text) not in said
    ][:_MOST]
