"""A small site with the words and constructs that searches trip over."""

from tests.support.server import Reply

COPYRIGHT = "© 2026 Kumo <Labs> & Co. All rights reserved."
STEPS = 60
# Spellings of one word. No page of this site has them.
VARIANTS = [
    ("サーバー", "サーバ"),
    ("ユーザーエラー", "ユーザエラー"),
    ("ヘルパー", "ヘルパ"),
    ("稼働", "稼動"),
    ("問い合わせ", "問合せ"),
    ("インターフェース", "インタフェイス"),
    ("policies", "Policy"),
    ("handlers", "handler"),
    ("indexes", "index"),
    ("statuses", "status"),
]

_WIDE_PICTURE = Reply(
    '<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="300"/>',
    headers={"Content-Type": "image/svg+xml"},
)
_PAGES = {
    "dao.html": (
        "ユニバーサルDAO",
        '<p><b>目次</b><ul><li><a href="#sql">SQLで検索する</a>'
        '<li><a href="#code">文字コード</a></ul>'
        "<p>表とクラスを対応づける。<code>&lt;style&gt;</code> は書けない。"
        '<h2 id="sql">SQLで検索する</h2><p>排他制御は自動で行われる。'
        "<pre><code>// first\nList&lt;String&gt; names =\n"
        "    dao.findAllBySqlFile(User.class);</code></pre>"
        '<h2 id="code">文字コード</h2><p id="late">ＣＳＶファイルはﾊﾞｯﾁで読む。'
        '<pre class="mermaid">graph TD; A--&gt;B</pre>',
    ),
    "faq.html": (
        "よくある質問",
        "<p>ユニバーサルDAOは速いか。ユニバーサルDAOは安全か。文字コードは何か。"
        '答えは<a href="dao.html#late">こちら</a>にある。'
        "<p>A catalog may <b>put</b> many things, and put them anywhere."
        "<p>東京の都と、京都の府。",
    ),
    "map.html": (
        "Class Cache",
        "<p>Keeps values, and writes to the log when one is put or removed."
        '<h2 id="put"><code>put(String key)</code></h2><p>Stores a value.'
        '<h2 id="keys"><code>keys()</code></h2>'
        "<p>Gives a <code>Set&lt;java.lang.String&gt;</code>.",
    ),
    "queue.html": (
        "Queueオブジェクト",
        "<p>先に入れた要素から <code>queue.take(1)</code> で取り出す。"
        '<h2 id="take">take(int count)</h2><p>先頭の要素を返す。'
        '<p>時間は <span class="math">\\(n^2\\)</span> に比例する。',
    ),
    "city.html": (
        "所在地",
        "<p>本社は東京都にある。<p>拠点は一つだけである。"
        '<div class="admonition warning"><p class="admonition-title">注意</p>'
        "<p>駐車場はない。</div>",
    ),
    "long.html": (
        "長いページ",
        '<h2>概観</h2><ul><li>項目<div class="admonition important">'
        '<p class="admonition-title">重要</p><p>入れ子の囲み。</div></ul>'
        '<img src="wide.svg"><p><a href="http://elsewhere.test/a.zip">見本</a>'
        f"<h2>一覧表</h2><table><tr><td><code>{'x' * 50}</code>"
        f"<td>{'横に長い説明。' * 12}<tr><td>y<td>短い</table>"
        + "".join(f"<p>{n}番目の段落。" for n in range(60))
        + "<p>最後に<b>ディスパッチャ</b>が働く。",
    ),
    **{
        f"step{n:02}.html": (f"手順{n:02}", f"<p>共通の作業を{n}回行う。")
        for n in range(STEPS)
    },
}


def _page(title, body):
    notice = COPYRIGHT.replace("&", "&amp;").replace("<", "&lt;")
    return (
        f'<!DOCTYPE html><html lang="ja"><meta charset="utf-8"><title>{title}'
        f"</title><main><h1>{title}</h1>{body}</main><footer>{notice}</footer>"
    )


def routes():
    menu = "".join(
        f'<li><a href="{name}">{title}</a>'
        for name, (title, _) in _PAGES.items()
    )
    front = _page("手引き", f"<p>この手引きの構成を示す。<ul>{menu}</ul>")
    pages = {f"/{name}": _page(*parts) for name, parts in _PAGES.items()}
    return {"/index.html": front, "/wide.svg": _WIDE_PICTURE, **pages}
