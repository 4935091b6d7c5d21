"""The words that we write into the vault, in the manual's language.

A label is written in English where it is used, and looked up here. Messages
in the terminal are not translated.
"""

_JAPANESE = {
    "Documentation": "ドキュメント",
    "Index": "目次",
    "Other manuals": "その他のマニュアル",
    "Your version, from before the site changed this": (
        "サイトがこの箇所を変更する前の、あなたの編集内容"
    ),
    "You had deleted the text above.": "上の文章は削除済みでした。",
    "Your note on a section that the site removed:": (
        "サイトから削除された節へのメモ"
    ),
}


def label(english: str, language: str, **values: object) -> str:
    """`language` is a tag such as `ja-JP`. `values` fill the `{names}`."""
    is_japanese = language.lower().partition("-")[0] == "ja"
    text = _JAPANESE.get(english, english) if is_japanese else english
    return text.format(**values)
