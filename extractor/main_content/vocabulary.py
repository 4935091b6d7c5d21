"""The words that chrome is written in, on any site."""

import re
from collections.abc import Iterator
from functools import lru_cache

from utils.text import any_of

# The reasons for a removal that other modules look for.
OUTSIDE = "outside the content"
BEFORE_TITLE = "stands before the title"
BESIDE = "links beside the content"
MENU_HEADING = "heading of a menu"
MARKED = "marked as chrome"
PAGER = "previous and next links"
TRAIL = "breadcrumbs"
PAGE_TOOLS = "page tools"
FOOTER = "footer"
CONSENT = "consent dialog"
# The finder gives these reasons on the evidence of a block's place alone.
WEAK_REASONS = (OUTSIDE, BEFORE_TITLE, BESIDE, MENU_HEADING)
# The finder has read such blocks, and they are what it says they are.
SURE_REASONS = (PAGER, TRAIL, CONSENT, PAGE_TOOLS, MENU_HEADING)

FOOTER_SIZE = 300
# What a footer says: who owns the page, and what made it when.
_FOOTER_TEXT = any_of(
    r"©|copyright\W{0,3}(\(c\)|\d{4}|by\b)|\(c\) ?\d{4}|all rights reserved",
    r"\d{4}\W{0,2}\(c\)|^\W*copyright\b.{0,80}\d{4}|無断(転載|複製)|版权所有",
    r"^\W*((this )?(page|document(ation)?|file|site|manual) (was |is )?)?"
    r"(automatically )?(generated|created|built|powered|produced|made)"
    r" (automatically )?(on|by|with|using|at|for|from|\w{3} \w{3} +\d)\b"
    r"(?! (an?|each|its|this|(?-i:(?!using)[a-z]+ing))\b)",
    r"^\W*((this )?(page|document) (was )?)?"
    r"last (updated?|modified|changed?|edited|revised|published)"
    r"(.*\d|\W*$|\W+(on|at|by)\b|\s*:)",
    r"^\W*(最終更新|更新日)[日時]*(\W*$|\s*[:：]|.{0,4}\d)",
    r"により生成(\W*$|されました|しました)|で生成しました",
)
COPYRIGHT = any_of(r"©|copyright|\(c\) ?\d{4}|rights reserved|無断|版权")
# A sentence that merely mentions one has words of its own ahead of it.
_MENTIONS_COPYRIGHT = any_of(
    r"^[^©.。|]*?\b(must|shall|should|may|can|will|is|are|has|have|keeps?"
    r"|contains?|shows?|says?|reads?|add|use|write|insert|type)\b"
    r"[^©.。|]*(©|copyright|\(c\))(?<!is copyright)(?<!is ©)(?<!are ©)",
    r"[をにはがと][^。]{0,20}(©|copyright).*(ます|ください|する)。",
    r"(©|copyright).{0,40}[をとが].*(ます|ください|する)。(?<!禁じます。)(?<!禁止します。)",
)
# A line of a listing, perhaps after its number.
_COMMENT = re.compile(r"[\s\d]*(//|/\*|# )")
_DATE = r"\d{4}\s*[-/.年]\s*\d{1,2}(\s*[-/.月]\s*\d{1,2})?\s*[日月]?"
EDITION = re.compile(
    rf"[(（]?({_DATE}\s*)?(第\s*[\d.]+\s*版|初版|\b\d+(st|nd|rd|th) edition\b"
    rf"|\b(edition|revision|rev\.) \d[\d.]*)([\s,、]*[(（]?{_DATE})?[)）]?",
    re.IGNORECASE,
)
_ENGLISH_TURN = r"next|prev|previous|up"
_JAPANESE_TURN = r"[前次上](へ|の?(ページ|章|節|項目?|トピック)へ?)?"
PAGER_WORD = any_of(rf"\W*({_ENGLISH_TURN}|{_JAPANESE_TURN}|戻る|進む)\W*")
# Links that turn the page.
TURNING = any_of(
    rf"^\W*({_ENGLISH_TURN}|back|forward)"
    r"( (page|topic|chapter|section|article))?\s*($|[^\w\s(]|\n)",
    rf"^\W*{_JAPANESE_TURN}\s*($|\W)",
    r"^\W*(上一|下一)[页頁章节篇]|^\W*(이전|다음)\b",
    r"^\W*(weiter|zurück|suivant|précédent|siguiente|anterior|далее|назад)\W*$",
)
# Links that lead back to the top of the page or of the site.
RETURNING = any_of(
    r"^\W*((back|return|go) to (the )?)?top( of (the )?page)?\W*$",
    r"(トップ|先頭|目次|ホーム|一覧|上部)(ページ)?[へに](戻る)?\W*$|^\W*戻る\W*$",
)
ARROWS = re.compile(r"^\s*([«‹≪←◀◄⟨＜↑▲]|<<|< )|([»›≫→▶►⟩＞↑]|>>| >)\s*$")
# What else may stand unlinked in a bar of such links.
BAR_WORDS = any_of(
    rf"\b({_ENGLISH_TURN}|top|home|contents|index|table of|page|topic"
    r"|chapter|section|navigation|go to|you are here|back|forward|to|the)\b",
    rf"{_JAPANESE_TURN}|目次|索引|ホーム|トップ|現在地",
)
TRAIL_SEPARATOR = re.compile(r"[>»›＞≫→/／▸]|::")
PAGE_TOOL = any_of(
    r"^\W*(edit|improve|print) (this|on)\b|^\W*(view|show) (page )?source\W*$",
    r"^\W*(skip|jump) to (the )?(main )?(content|navigation)",
    r"^\W*(このページを(編集|印刷)|本文へ(移動|スキップ|ジャンプ)?\W*$)",
)
RATING = any_of(
    r"^\W*was this (page |article )?(helpful|useful)",
    r"^\W*この(ページ|記事)は.{0,6}役に立",
)
SEE_ALSO = any_of(r"\W*(see also|references|関連(項目|情報|資料)|参考|参照)")
SENTENCE = re.compile(r"[。！？]|[^\W\d]{2}[)\"']?[.!?](\s|$)")

_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CHROME_NAME = re.compile(
    r"(top|bottom|side|sub|site|global|main|left|right|g|page)?"
    r"(nav|navi|navigation|menu)(bar|header|footer|path|links?|panel|top"
    r"|bottom)?|.*sidebar.*|side|.*footer|breadcrumbs?|crumbs|pankuzu"
    r"|topicpath|pager|pagination|masthead|toolbar|topbar|banner"
)
_NAVIGATION_NAME = re.compile(
    r"(?<![a-z])((top|bottom|side|sub|site|global|main|g)?(nav|menu)"
    r"(i|igation|bar|header|footer|path|links?|panel|top|bottom)?|toc|search"
    r"|breadcrumbs?|crumbs|pankuzu|topicpath|pager|pagination|toolbar)(?![a-z])"
)
TRAIL_NAME = re.compile(r"bread-?crumb|pankuzu|topic-?path", re.IGNORECASE)
SEE_ALSO_NAME = any_of(r"related-?(links|topics|pages)|see-?also")
_CONTENT_NAME = re.compile(r"content|article|body|has|with|no|example|demo")
_PLACE_NAME = re.compile(
    r"top|bottom|left|right|site|global|main|page|docs?|common|sub|inner|outer"
    r"|wrap(per)?|container|area|box|bar|text|cookies?|consent|.{1,2}"
)


@lru_cache(maxsize=2048)
def is_chrome_name(names: str, alone: bool = False) -> bool:
    """Whether one of these ids and classes is a common name for chrome.

    With `alone`, a name must say no more than that and where it stands:
    `site-footer` does, and `footer-notes` or `menu-settings` does not.
    """
    for parts in _parts_of(names):
        others = [part for part in parts if not _CHROME_NAME.fullmatch(part)]
        is_plain = not alone or all(map(_PLACE_NAME.fullmatch, others))
        if others != parts and is_plain:
            return True
    return False


@lru_cache(maxsize=2048)
def is_navigation_name(names: str) -> bool:
    """Whether one of these ids and classes is a menu's, a trail's or such."""
    return any(_NAVIGATION_NAME.search(" ".join(e)) for e in _parts_of(names))


def _parts_of(names: str) -> Iterator[list[str]]:
    """The words of each name, unless one of them speaks of content."""
    for name in names.split():
        parts = [part.lower() for part in _NAME_PART.findall(name)]
        if not any(map(_CONTENT_NAME.fullmatch, parts)):
            yield parts


def is_footer_text(text: str, size: int) -> bool:
    """Whether a line, which has this `size_of`, is one of a footer's."""
    if _COMMENT.match(text):
        return False
    if size >= FOOTER_SIZE:
        return size < 2 * FOOTER_SIZE and text.lstrip().startswith("©")
    text = " ".join(text.split())
    is_footer = _FOOTER_TEXT.search(text)
    return bool(is_footer and not _MENTIONS_COPYRIGHT.search(text))


def is_page_tool(text: str) -> bool:
    is_tool = PAGE_TOOL.search(text) and not SENTENCE.search(text)
    return bool(is_tool or RATING.search(text))


def is_edition_line(text: str) -> bool:
    rest, editions = EDITION.subn("", text)
    return editions > 0 and not any(map(str.isalnum, rest))
