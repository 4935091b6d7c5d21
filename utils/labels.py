"""The words that we write into the vault, in the manual's language.

A label is written in English where it is used, and looked up here. Messages
in the terminal are not translated.
"""

_JAPANESE = {
    " ({name})": "（{name}）",
    "shaded": "網掛け",
    "red": "赤",
    "orange": "橙",
    "yellow": "黄",
    "green": "緑",
    "blue": "青",
    "purple": "紫",
    "grey": "灰色",
    # The remarks below a code block.
    "Highlighted": "強調",
    "Added": "追加",
    "Changes": "変更点",
    "line {numbers}": "{numbers}行目",
    "lines {numbers}": "{numbers}行目",
    # The index.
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
    # The note of an update.
    "Update of {day}": "{day} の更新",
    "{n:,} page{s}": "{n:,} ページ",
    "{n:,} asset{s}": "{n:,} ファイル",
    "{n:,} change{s}": "{n:,} 件の変更",
    "{n} added": "追加 {n}",
    "{n} changed": "変更 {n}",
    "{n} moved": "移動 {n}",
    "{n} removed": "削除 {n}",
    ", ": "、",
    "{totals}.": "{totals}。",
    "No page's text changed.": "本文が変わったページはありません。",
    "`diff` shows every change.": "すべての変更は `diff` で確認できます。",
    "Pages that you annotated or link to": "メモやリンクのあるページ",
    "Needs your attention": "確認が必要な項目",
    "On many pages": "多くのページに共通する変更",
    "Other pages": "その他のページ",
    "Details": "詳細",
    "{items} and {n:,} more": "{items} ほか {n:,} 件",
    "And {n:,} more.": "ほか {n:,} 件。",
    "Added {text}": "追加: {text}",
    "Removed {text}": "削除: {text}",
    "{edit}, on {n}: {pages}": "{edit}（{n}）: {pages}",
    "Edition: {names}": "版: {names}",
    "New: {page}": "新しいページ: {page}",
    "Removed: {page}": "削除されたページ: {page}",
    "Moved from {url}": "移動元: {url}",
    "Replaced: {files}": "差し替え: {files}",
    "The pages under {old} are now under {new}.": (
        "{old} 以下のページは {new} 以下に移りました。"
    ),
    "Its changes are listed above.": "変更は上に挙げたものだけです。",
    "Changed only in links or layout: {pages}": (
        "リンクまたは体裁だけの変更: {pages}"
    ),
    "The full report is {path}.": "完全なレポートは {path} にあります。",
    "What was replaced is in {path}.": "更新前の版は {path} にあります。",
    "These seem to be gone from the site, and were kept: {pages}": (
        "サイトからなくなったようですが、残してあります: {pages}"
    ),
    "These could not be checked, and stay as they were: {pages}": (
        "確認できなかったため、更新していません: {pages}"
    ),
    "{file}: you edited it, so it is still at the old release.": (
        "{file}: 編集されているため、前の版のままです。"
    ),
    "{file}: a file of yours has this name.": (
        "{file}: 同じ名前のファイルがすでにあります。"
    ),
    "{file}: you edited it, and the mirror no longer has it.": (
        "{file}: ミラーからはなくなりましたが、編集されているため残しました。"
    ),
    "{file}: you and the site changed the same lines. Your version is in a "
    "call-out; delete that when you are done.": (
        "{file}: 編集した行がサイトでも変更されました。編集した内容は"
        "コールアウトにあります。確認したら削除してください。"
    ),
    "{file}, line {line}: your link {link} no longer leads anywhere.": (
        "{file} の {line} 行目: リンク {link} が切れました。"
    ),
    "{page} ({path}) lost most of its text. Check that the site meant it.": (
        "{page}（{path}）の本文の大半がなくなりました。サイトを確認してください。"
    ),
    # An exported site.
    "Copied on {day}": "取得日: {day}",
    "Edition: {name}": "版: {name}",
    "Original page": "元のページ",
    "Team note": "チームのメモ",
    "Team notes": "チームのメモ",
    "This page is not part of the manual.": "マニュアル外のページです。",
    "Dark mode": "ダークモード",
    "Light mode": "ライトモード",
    "Link to this heading": "この見出しへのリンク",
    "Back to the text": "本文に戻る",
    "Page not found": "ページが見つかりません",
    "More results": "さらに表示",
    "Partial match": "一部のみ一致",
    "No page has every word. These are the closest.": (
        "すべての語を含むページはありません。近いページを表示します。"
    ),
    "The search index could not be loaded. Reload the page.": (
        "検索の索引を読み込めませんでした。ページを再読み込みしてください。"
    ),
}


def label(english: str, language: str, **values: object) -> str:
    """`language` is a tag such as `ja-JP`. `values` fill the `{names}`."""
    is_japanese = language.lower().partition("-")[0] == "ja"
    text = _JAPANESE.get(english, english) if is_japanese else english
    return text.format(**values)
