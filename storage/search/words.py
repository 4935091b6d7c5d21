"""How text is normalised and split into search terms.

Both searches use this file. The `search` command imports it, and an exported
site gets a copy among its hooks, so it imports only the standard library.
The site's script treats a query by the patterns in `RULES`, so each pattern
must mean the same in Python and in JavaScript.

Japanese has no spaces, so its terms are pairs of adjacent characters, and
single kanji. Other words are reduced to their stems, and an identifier also
gives the stems of its parts.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

# The scripts that put spaces between words.
LETTER = "[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff\u1e00-\u1fff]"
_KANJI = "[々\u3400-\u9fff]"
_KATAKANA = "[ァ-ヺー]"
_HIRAGANA = "[ぁ-ゖ]"
# Japanese, Chinese, Korean, Thai, Lao, Burmese and Khmer.
_PAIRED = (
    "[々ぁ-ゖァ-ヺー\u3400-\u9fff\uac00-\ud7af"
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
)

# The kana that a compound may leave out after these kanji. The same word is
# written 読み込み, 読込み or 読込.
_OPTIONAL_KANA = {
    "み": "読込組",
    "き": "書引続置",
    "り": "取切割繰貼絞振送売",
    "け": "受付掛",
    "し": "出申差戻消渡返",
    "び": "呼並",
    "い": "問払扱",
    "え": "替換",
    "て": "当立",
    "げ": "上",
}
# Each pattern starts with a plain character, which makes it quick to find.
_SPELLINGS = [
    ("[‘’]", "'"),
    ("[“”]", '"'),
    ("働", "動"),
    ("附", "付"),
    ("個所", "箇所"),
    ("合わ?せ", "合"),
    *(
        (f"{kana}(?<=[{kanji}]{kana})", "")
        for kana, kanji in _OPTIONAL_KANA.items()
    ),
    *zip(("ヴァ", "ヴィ", "ヴェ", "ヴォ", "ヴ"), "バビベボブ", strict=True),
    ("ェイ", "ェー"),
    ("ウイ", "ウィ"),
    ("ウエ", "ウェ"),
    # A final ー, but not that of キー. Inside a compound the end of a word is
    # unknown, so ー goes wherever it follows one of the usual last letters.
    (f"ー(?:(?<!キー)(?!{_KATAKANA})|(?<=[ザタダバラナヤャァィ]ー))", ""),
    ("・", ""),
]
# One space remains between two words, and none elsewhere. Lines stay.
_SPACING = [
    (r"[^\S\n]{2,}|[^\S\n ]", " "),
    (f" (?:(?!{LETTER})|(?<!{LETTER} ))", ""),
]
# English endings, taken off in this order.
_ENDINGS = [
    ("(?<=..)ies$", "y"),
    ("(?<=.[^s])(?<!^http)(?<!^io)s$", ""),
    ("(?<=....)(?:ation|ating|ated|ate|ion)$", ""),
    ("(?:(?<=..[^e])|(?<=^us))(?<!^str)(?:ing|ed)$", ""),
    (r"(?<=..([bgmnpt]))\1$", ""),
    ("(?<=..)e$", ""),
    # "status" has lost its s above, so "statuses" must lose both.
    ("(?<=..[^s])(?<!^http)s$", ""),
    ("(?<=..)y$", "i"),
]
# What makes a sentence of a query, and says nothing of its subject.
_FILLER = (
    f"(?<!{LETTER})(?:a|about|an|and|any|are|be|can|could|do|does|for|from"
    "|have|how|i|if|in|is|it|me|my|of|on|or|should|that|the|there|this|to"
    "|want|was|way|we|what|when|where|which|why|will|with|would|you)"
    f"(?:'[a-z]+)?(?!{LETTER})|教えて(?:ください)?|知りたい|について|[でま]すか"
)
# The first pattern that matches gives a term's weight. Hiragana is mostly
# grammar.
_TERM_WEIGHTS = [
    (f"^{LETTER}", 2.0),
    (_HIRAGANA, 0.18),
    (f"^.$|{_KATAKANA}", 0.4),
    ("", 0.8),
]
# The pairs of a katakana word share the weight of one word, however long.
_LOANWORD = re.compile(f"{_KATAKANA}{{2,}}")
_LOANWORD_WEIGHT = 2.0
_WORD = re.compile(f"{LETTER}+")
_PART = re.compile("[A-Z]+(?![a-z])|[A-Z]?[^A-Z0-9]+|[0-9]+")
_PAIR = re.compile(f"(?=({_PAIRED}{{2}}))")
_PAIR_OR_LAST = re.compile(f"(?=({_PAIRED}{{1,2}}))")
_SINGLE = re.compile(_KANJI)

RULES = {
    "spellings": _SPELLINGS + _SPACING,
    "endings": _ENDINGS,
    "filler": _FILLER,
    "termWeights": _TERM_WEIGHTS,
    "loanword": _LOANWORD.pattern,
    "loanwordWeight": _LOANWORD_WEIGHT,
    "letter": LETTER,
    "pair": _PAIR.pattern,
    "single": _SINGLE.pattern,
}

_SECTION_NUMBER = re.compile(r"^\d+(?:\.\d+)*[.\s]\s*")
# The name that a declaration ends in, ahead of any parameters.
_DECLARED = re.compile(
    r"(?:^|[ *&])((?:[\w$]+(?:\.|::|#))*[A-Za-z_$][\w$]*)(?:<.*>)? ?(\(.*)?$",
    re.ASCII,
)
# A title may put its own words last, as in `Cacheオブジェクト`.
_FIRST_NAME = re.compile(r"([A-Za-z_$][\w$]*(?:\.[\w$]+)*)", re.ASCII)
_CLASS_TITLE = re.compile(r"\b[A-Z]\w*(<.*>)?$")
_QUALIFIER = re.compile(r"\.|::|#")
_FOLDING = [(re.compile(old), new) for old, new in _SPELLINGS + _SPACING]
_ANY_FOLDING = re.compile("|".join(old for old, _ in _SPELLINGS + _SPACING))
_SHORT = 80
_STEMMING = [(re.compile(old), new) for old, new in _ENDINGS]


def fold(text: str) -> str:
    """Remove the differences of case, width, spelling and spacing.

    Each word stays on its line.
    """
    text = unicodedata.normalize("NFKC", text).lower()
    # Most short texts need no rule, and one look is quicker than thirty.
    if len(text) < _SHORT and not _ANY_FOLDING.search(text):
        return text
    for pattern, replacement in _FOLDING:
        text = pattern.sub(replacement, text)
    return text


def words(text: str) -> list[str]:
    """The words of the scripts that use spaces."""
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def stem(word: str) -> str:
    for ending, replacement in _STEMMING:
        word = ending.sub(replacement, word)
    return word


def stems(text: str) -> list[str]:
    """The terms of `words`. The text must still have its capitals."""
    return [*chain.from_iterable(map(_stems_of_word, words(text)))]


@lru_cache(maxsize=1 << 17)
def _stems_of_word(word: str) -> tuple[str, ...]:
    parts = _PART.findall(word)
    if len(parts) < 2:
        return (stem(word.lower()),)
    return (stem(word.lower()), *chain(*map(_stems_of_word, parts)))


def unspaced_terms(folded: str) -> list[str]:
    """The terms of the scripts that use no spaces."""
    return _PAIR.findall(folded) + _SINGLE.findall(folded)


def pairs_for_prefix_search(folded: str) -> list[str]:
    """Fewer terms than `unspaced_terms`: each character starts exactly one."""
    return [] if folded.isascii() else _PAIR_OR_LAST.findall(folded)


def without_filler(folded: str) -> str:
    return re.sub(_FILLER, " ", folded)


def query_terms(typed: str) -> dict[str, float]:
    """The terms of a query, each with its weight."""
    folded = " ".join(map(fold, typed.split()))
    return _weighted_terms(without_filler(folded)) or _weighted_terms(folded)


def _weighted_terms(folded: str) -> dict[str, float]:
    terms = [*map(stem, words(folded)), *unspaced_terms(folded)]
    weights = {term: _weight(term) for term in terms}
    for word in _LOANWORD.findall(folded):
        pairs = _PAIR.findall(word)
        weights |= dict.fromkeys(pairs, _LOANWORD_WEIGHT / len(pairs))
    return weights


def _weight(term: str) -> float:
    return next(w for pattern, w in _TERM_WEIGHTS if re.search(pattern, term))


def as_name(text: str) -> str:
    """A single term for all of a text."""
    return "=" + fold(text).replace(" ", "")


def names_of(
    heading: str, title: str, *, level: int, is_code: bool
) -> list[str]:
    """What a person who wants this very section may type, the fullest first.

    For `put(K key)` on the page `Class Map<K>`, that includes `map.put`.
    """
    text = _SECTION_NUMBER.sub("", unicodedata.normalize("NFKC", heading))
    names = [heading, text]
    # A member's heading is code, and a class's ends in its CamelCase name.
    if level == 1:
        declares = bool(_CLASS_TITLE.search(heading))
    else:
        declares = is_code or heading.endswith(")")
    if declares and (member := _DECLARED.search(text)):
        parts = _QUALIFIER.split(member[1])
        names.append(member[1])
        if parts[1:]:
            names += [".".join(parts[-2:]), parts[-1]]
        elif owner := _DECLARED.search(title) or _FIRST_NAME.search(title):
            short = _QUALIFIER.split(owner[1])[-1]
            names += [short + mark + member[1] for mark in (".", "#", "::")]
        names += [name + "()" for name in names[2:]]
    distinct = filter(None, dict.fromkeys(names))
    return list(dict.fromkeys(map(as_name, distinct)))
