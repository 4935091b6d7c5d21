"""Pages that are not saved, and real pages that look like them."""

import pytest

FORM = (
    '<form action="/session"><input name="user">'
    '<input type="password" name="secret"><button>Go</button></form>'
)
MENU = "".join(f'<li><a href="{n}.html">Topic {n}</a></li>' for n in range(30))


def page(heading, body):
    return (
        f"<title>{heading} - Depot</title><nav><ul>{MENU}</ul></nav>"
        f"<div><h1>{heading}</h1>{body}</div><footer>© 2025 Example</footer>"
    )


@pytest.mark.parametrize(
    ("kind", "heading", "body"),
    [
        ("not_found", "404 Not Found", ""),
        ("not_found", "404", "<p>Page not found</p>"),
        ("not_found", "Page not found", "<p>Try the search.</p>"),
        ("not_found", "Oops!", "The page you are looking for was moved."),
        ("not_found", "ページが見つかりません", "<p>URL をご確認ください。"),
        ("not_found", "エラー", "<p>お探しのページは削除されました。</p>"),
        ("maintenance", "503 Service Unavailable", "<p>Try later.</p>"),
        ("maintenance", "Maintenance", "<p>We are currently down.</p>"),
        ("maintenance", "ただいまメンテナンス中です", "<p>お待ちください。"),
        ("maintenance", "お知らせ", "<p>現在メンテナンスを行っています。"),
        ("wall", "Error", "<p>Could not connect to the database.</p>"),
        ("wall", "Just a moment...", "<p>Checking your browser.</p>"),
        ("wall", "docs.example", "<p>Verify you are human to go on.</p>"),
        ("wall", "Please verify you are human", ""),
        ("wall", "Backup", "<b>Warning</b>: no socket in db.php on line 4"),
        ("wall", "システムエラー", "<p>時間をおいてお試しください。</p>"),
        ("wall", "エラー", "<p>処理中にエラーが発生しました。</p>"),
        ("wall", "Backup", "<p>Something went wrong. Try again later.</p>"),
        ("wall", "概要", "ただいまメンテナンス中です。時間をおいてください。"),
        ("login", "Sign in", FORM),
        ("login", "ログイン", "<p>パスワードを入力してください。</p>" + FORM),
        ("login", "Depot", FORM),
    ],
)
def test_notice(analyze, kind, heading, body):
    analysis = analyze(page(heading, body))
    assert (analysis.kind, analysis.compiled) == (kind, None)


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("404 Not Found", "<p>Returned when no shelf has that name.</p>"),
        ("404 Not Found", "<p>No such shelf.</p><pre>GET /shelves/x</pre>"),
        ("Page not found", "<ol><li>Add a template.<li>Name it.</ol>"),
        ("Error", "<p>Shown when we could not connect to the shelf.</p>"),
        ("Error 12", "<p>Could not connect to the shelf. Check its cable."),
        ("E102", "<p>Could not connect to the shelf. Try again later.</p>"),
        ("エラー", "<p>エラーが発生しました、と表示されます。</p>"),
        ("CAPTCHA", "<p>The form asks you to verify you are human.</p>"),
        ("Logs", "<pre>Warning: no socket in db.php on line 4</pre>"),
        ("Custom 404 pages", "<p>Put yours in the theme's folder.</p>"),
        ("NotFoundException", "<p>The file was not found.</p>"),
        ("ページが見つかりません", "<p>URL が誤っている場合に出ます。</p>"),
        ("Maintenance", "<p>Rebuild the index once a month.</p>"),
        ("Maintenance mode", "<p>Visitors see a notice meanwhile.</p>"),
        ("メンテナンス", "<p>月に一度、索引を作り直します。</p>"),
        ("503 Service Unavailable", "<p>Means that the queue is full.</p>"),
        ("Sign in", "<p>Open the portal and enter your password.</p>"),
        ("Password field", FORM + "<pre>&lt;input type=password></pre>"),
        ("ログイン画面", "<p>この画面で利用者を認証します。</p>" * 20 + FORM),
    ],
)
def test_page_that_speaks_of_a_notice_is_kept(analyze, heading, body):
    assert analyze(page(heading, body)).compiled.title == heading


@pytest.mark.parametrize(
    ("refresh", "body", "target"),
    [
        ("0; url=new.html", "", "new.html"),
        ("5;URL='new.html'", "<p>It has moved.</p>", "new.html"),
        ("1800; url=expired.html", "<p>A shelf holds boxes.</p>", ""),
        ("10; url=new.html", "<p>A shelf holds boxes.</p>" * 40, ""),
        ("0; url=page.html", "<p>A shelf holds boxes.</p>", ""),
    ],
)
def test_refresh(analyze, refresh, body, target):
    analysis = analyze(
        f'<meta http-equiv="refresh" content="{refresh}"><h1>Shelf</h1>{body}'
    )
    assert analysis.kind == ("redirect" if target else "page")
    assert analysis.redirect.rpartition("/")[2] == target


@pytest.mark.parametrize(
    ("kind", "html"),
    [
        ("index", '<frameset><frame src="0.html"></frameset>'),
        ("index", f'<base target="right"><ul>{MENU}</ul>'),
        ("page", f'<base target="_blank"><ul>{MENU}</ul>'),
        ("index", f'<base target="_parent"><ul>{MENU}</ul>© 2020 Acme Inc.'),
        ("page", f'<base target="_top"><h1>Parts</h1><ul>{MENU}</ul>'),
        ("page", f'<base target="right">Back up first. <ul>{MENU}</ul>'),
        (
            "index",
            "<b>Tag library generator - generated documentation</b>"
            "<a href=0.html target=list>All</a><a href=1.html target=list>A",
        ),
        (
            "index",
            "<p>Menu<li onclick=\"parent.main.location='0.html'\">Start",
        ),
    ],
)
def test_frames_and_their_menus_only_give_links(analyze, kind, html):
    analysis = analyze(html)
    assert analysis.kind == kind
    found = [url for each in analysis.links.values() for url in each]
    assert "https://docs.example/manual/guide/0.html" in found


@pytest.mark.parametrize(
    ("body", "is_shell"),
    [("", True), ("Loading…", True), ("<p>A shelf holds boxes.</p>", False)],
)
def test_empty_shell(analyze, body, is_shell):
    html = f'<script src="app.js"></script><div id="app">{body}</div>'
    assert analyze(html).empty_shell is is_shell
