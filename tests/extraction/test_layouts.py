"""Themes put together at random, with no landmark and no telling name.

Whatever stands around it, the content must come out as it does alone.
"""

import random

import pytest

NAME = "棚の登録"
SITE = "倉庫管理ガイド"
EDITION = "第12版 2025-04-01"


def menu_items(item):
    pages = [("../index.html", "ホーム"), ("page.html", NAME)]
    pages += [(f"other{n}.html", f"別の手順その{n}") for n in range(40)]
    return "".join(item.format(f'<a href="{h}">{t}</a>') for h, t in pages)


TITLES = (
    f"{NAME} — {SITE} {EDITION}",
    f"{SITE} - {NAME}",
    f"{NAME} | {SITE}",
    NAME,
)
HEADERS = (
    "",
    f'<div><a href="../index.html"><img src="logo.png"></a>{SITE}</div>',
    f'<div><h1><a href="../index.html">{SITE}</a></h1><p>{EDITION}</p></div>',
    f'<div><h1>{SITE}</h1><form><input name="q"></form></div>',
    f'<table><tr><td><b>{SITE}</b></td><td><a href="/">製品一覧</a> | '
    '<a href="/help/">お問い合わせ</a></td></tr></table>',
    f'<div><span>{SITE}</span> <span>{EDITION}</span><ul><li><a href="/en/">'
    'English</a></li><li><a href="/zh/">中文</a></li></ul></div>',
    f'<h1><a href="../index.html">{SITE}</a></h1><hr>',
    f"<div><h1><span>{SITE} {EDITION}</span></h1><h2><span>{NAME}</span></h2>"
    "</div>",
)
MENUS = (
    f"<ul>{menu_items('<li>{}</li>')}</ul>",
    f"<h3>目次</h3><ul>{menu_items('<li>{}</li>')}</ul>",
    f"<b>メニュー</b><br>{menu_items('{}<br>')}",
    f"<dl><dt>手順</dt>{menu_items('<dd>{}</dd>')}</dl>",
    '<form><input type="text"><button>検索</button></form>'
    + menu_items("<div>{}</div>"),
    f"<p>項目を選ぶ</p><ul>{menu_items('<li>{}</li>')}</ul>",
    f"<table>{menu_items('<tr><td>・</td><td>{}</td></tr>')}</table>",
    # The page's own entry is often no link.
    "<ul>{}</ul>".format(
        menu_items("<li>{}</li>").replace('<a href="page.html">', "<a>")
    ),
)
TRAILS = (
    "",
    f'<div><a href="../index.html">ホーム</a> &gt; '
    f'<a href="index.html">手順</a> &gt; {NAME}</div>',
    f'<ol><li><a href="../index.html">ホーム</a></li>'
    f'<li><a href="index.html">手順</a></li><li>{NAME}</li></ol>',
)
PAGERS = (
    "",
    '<p>« <a href="a.html">はじめに</a> :: <a href="../index.html">目次</a>'
    ' :: <a href="b.html">棚の削除</a> »</p>',
    '<div><a href="a.html">前へ</a> <a href="b.html">次へ</a></div>',
    '<table><tr><td><a href="a.html">Previous: Basics</a></td>'
    '<td><a href="b.html">Next: Removal</a></td></tr></table>',
    '<div><a href="#">ページの先頭へ戻る</a></div>',
    '<ul><li><a href="a.html">← はじめに</a></li>'
    '<li><a href="b.html">棚の削除 →</a></li></ul>',
    '<div><a href="a.html"><img src="p.gif" alt="前のページ"></a>'
    '<a href="b.html"><img src="n.gif" alt="次のページ"></a></div>',
)
FOOTERS = (
    "",
    "<div>Copyright © 2025 Example Corporation</div>",
    "<hr><address>倉庫製品部</address>",
    f"<div><p>{EDITION}</p><p>© Example. All rights reserved.</p>"
    '<a href="/terms/">利用規約</a> <a href="/privacy/">個人情報</a></div>',
    '<div><ul><li><a href="/terms/">利用規約</a></li><li><a href="/about/">'
    "会社概要</a></li></ul><p>Copyright (C) 2000-2025 Example</p></div>",
    '<hr><p align="center">Copyright 2025 Example 株式会社</p>',
)
LAYOUTS = {
    "columns": "{header}<div><div>{menu}</div><div>{trail}{title}{content}"
    "{pager}</div></div>{footer}",
    "menu after the content": "{header}<div><div>{trail}{title}{content}"
    "</div><div>{menu}</div></div>{pager}{footer}",
    "title outside the column": "{header}{trail}<div>{title}</div><div>"
    "<div>{menu}</div><div>{content}{pager}</div></div>{footer}",
    "table": "{header}<table><tr><td>{menu}</td><td>{trail}{title}{content}"
    "{pager}</td></tr></table>{footer}",
    "title in a table's first row": '{header}<table><tr><td colspan="2">'
    "{title}</td></tr><tr><td>{menu}</td><td>{content}</td></tr></table>"
    "{pager}{footer}",
    "directly in the body": "{header}{trail}{pager}{title}{content}{pager}"
    "{footer}",
    "menu directly in the body": "{header}<div>{menu}</div>{trail}{title}"
    "{content}{pager}{footer}",
    "flat columns": "{header}<div>{title}</div><div>{menu}</div>"
    "<div>{content}</div>{pager}{footer}",
    "title above a row": "{header}<div>{trail}{title}<div><div>{menu}</div>"
    "<div>{content}</div></div></div>{footer}",
    "one column": "<div>{header}{pager}<div>{title}{content}</div>{pager}"
    "{footer}</div>",
}
CONTENTS = {
    "one sentence": "<p>棚を登録します。</p>",
    "sections": "<p>棚は倉庫ごとに登録します。</p><h2>手順</h2><ol><li>一覧を"
    "開きます。</li><li>名前を入力します。</li></ol><h2>関連項目</h2><ul>"
    '<li><a href="x.html">棚卸し</a></li>'
    '<li><a href="y.html">入庫</a></li></ul>',
    "links alone": '<ul><li><a href="page/a.html">一件ずつ登録する</a></li>'
    '<li><a href="page/b.html">まとめて登録する</a></li></ul>',
    "a table": "<table><tr><th>項目</th><th>型</th></tr>"
    "<tr><td>name</td><td>String</td></tr></table>",
    "code": "<pre>shelf.add(name)</pre>",
    "a picture": '<p><img src="screen.png" alt="登録画面"></p>',
    "a long text": "<p>棚は倉庫ごとに登録し、名前は重複できません。</p>" * 30,
    "a fragment": "<div>棚の名前を返却</div>",
    "definitions": "<dl><dt>name</dt><dd>棚の名前</dd>"
    '<dt>size</dt><dd><a href="size.html">寸法</a></dd></dl>',
    "a table of links": '<table border="1"><tr><td><a href="add.html">add</a>'
    '</td><td>棚の追加</td></tr><tr><td><a href="drop.html">drop</a></td>'
    "<td>棚の除去</td></tr></table>",
    "text, then links": "<p>次の方法があります。</p>"
    '<div><ul><li><a href="a1.html">'
    '一件ずつ</a></li><li><a href="a2.html">まとめて</a></li></ul></div>',
    "members": '<div><a href="#add">add</a> <a href="#drop">drop</a></div>'
    '<div><h3 id="add">add</h3><p>棚を加えます。</p></div>'
    '<div><h3 id="drop">drop</h3><p>棚を除きます。</p></div>',
}
# A few words may be a subtitle, and the links after them the content.
IN_DOUBT = {("menu after the content", "a fragment")}
ROUNDS = 5


def themed(layout, content, seed):
    pick = random.Random(f"{layout} {content} {seed}").choice
    body = LAYOUTS[layout].format(
        header=pick(HEADERS),
        menu=pick(MENUS),
        trail=pick(TRAILS),
        pager=pick(PAGERS),
        footer=pick(FOOTERS),
        title="<{0}>{1}</{0}>".format(pick(("h1", "h1", "h2")), NAME),
        content=CONTENTS[content],
    )
    return f"<!DOCTYPE html><title>{pick(TITLES)}</title><body>{body}"


@pytest.mark.parametrize("content", CONTENTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_content_is_the_same_in_any_theme(markdown, layout, content):
    alone = markdown(
        f"<h1>{NAME}</h1>{CONTENTS[content]}", content_selectors=("body",)
    )
    assert alone.startswith(f"# {NAME}\n\n")
    for seed in range(ROUNDS):
        page = themed(layout, content, seed)
        if (layout, content) in IN_DOUBT:
            assert markdown(page).startswith(alone), page
        else:
            assert markdown(page) == alone, page
