"""The site of `export mkdocs`, opened from its folder in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from storage.exports.templates.hooks.sidebar import NEIGHBOURS
from storage.search.words import fold, query_terms
from tests.vault.handbook import COPYRIGHT, STEPS, VARIANTS
from tests.vault.sites import built, opened


@pytest.fixture(scope="module")
def site(shared_copy_of):
    return built(shared_copy_of("handbook"))


@pytest.fixture(scope="module")
def reader(site):
    with opened(site.as_uri()) as page:
        yield page


def go(reader, site, name):
    reader.goto(next(site.glob(f"markdown/*/{name}")).as_uri())


def search(reader, words):
    reader.keyboard.press("Escape")
    reader.keyboard.press("/")
    reader.keyboard.insert_text(words)
    reader.wait_for_selector("[aria-busy=false]", state="attached")
    return reader.locator(".md-search-result__link")


def test_search_shows_the_section_that_holds_the_words(reader, site):
    go(reader, site, "step00.html")
    for typed, section, mark in [
        ("排他", "SQLで検索する", "排他"),
        ("他", "SQLで検索する", "他"),
        ("SqlFile", "SQLで検索する", "SqlFile"),
        ("ｆｉｎｄａｌｌ", "SQLで検索する", "findAll"),
        ("List<String>", "SQLで検索する", "List<String>"),
        ("csvファイル", "文字コード", "ＣＳＶファイル"),
        ("バッチ", "文字コード", "ﾊﾞｯﾁ"),
        ("文字コード", "文字コード", "文字コード"),
        ("ユニバーサルDAO", "ユニバーサルDAO", "ユニバーサルDAO"),
        ("put", "put(String key)", "put"),
        ("Cache#put", "put(String key)", "put"),
        ("Set<String>", "keys()", "Set"),
        ("「排他制御」", "SQLで検索する", "排他制御"),
        ("stores VALUE", "put(String key)", "Stores"),
    ]:
        first = search(reader, typed).first
        assert first.locator("h1, h2").last.inner_text() == section, typed
        assert mark in first.locator("mark").all_inner_texts(), typed
    # Another page has both 東京 and 京都.
    assert search(reader, "東京都").count() == 1
    assert search(reader, "表とクラスを対応づける").count() == 1
    assert search(reader, "reserved").count() == 0


def test_search_takes_a_sentence_and_says_that_it_matches_in_part(
    reader, site
):
    go(reader, site, "step00.html")
    status = reader.locator(".md-search-result__meta")
    for typed, title, is_partial in [
        ("排他制御を自分で実装したい", "ユニバーサルDAO", True),
        ("How do I remove a value from the caches?", "Class Cache", False),
        ("ディスパッチャー", "長いページ", False),
        ("catalogs", "よくある質問", False),
    ]:
        assert search(reader, typed).first.locator("h1").inner_text() == title
        assert ("すべての語を含む" in status.inner_text()) == is_partial, typed


def test_the_site_splits_a_query_as_the_command_does(reader, site):
    go(reader, site, "step00.html")
    queries = [
        *(word for pair in VARIANTS for word in pair),
        "ＣＳＶ を ﾊﾞｯﾁで読み込む方法について教えてください",
        "What's the “stopping” of HTTPS applied to? Größe 한국어 𠮷野家",
    ]
    for typed in queries:
        phrase, terms = reader.evaluate(
            "x => siteWords.parse(x).then(q => [q.phrase, [...q.terms]])",
            typed,
        )
        assert (phrase, dict(terms)) == (fold(typed), query_terms(typed))


def test_an_input_method_then_enter_opens_the_words_and_back_returns(
    reader, site
):
    go(reader, site, "step00.html")
    reader.keyboard.press("/")
    chromium = reader.context.new_cdp_session(reader)
    composing = {"text": "でぃす", "selectionStart": 3, "selectionEnd": 3}
    chromium.send("Input.imeSetComposition", composing)
    # These keys choose among the input method's candidates.
    for key in ("ArrowDown", "Escape", "Enter"):
        event = {
            "type": "rawKeyDown",
            "key": key,
            "windowsVirtualKeyCode": 229,
        }
        chromium.send("Input.dispatchKeyEvent", event)
    box = reader.get_by_role("textbox")
    expect(box).to_be_focused()
    chromium.send("Input.insertText", {"text": "ディスパッチャーが働く"})
    reader.keyboard.press("Enter")  # No results have come yet.
    mark = reader.locator(".md-content mark")
    expect(mark).to_have_text(["ディスパッチャ", "が働く"])
    expect(mark.first).to_be_in_viewport()

    reader.go_back()
    expect(box).to_have_value("ディスパッチャーが働く")
    expect(reader.locator(".md-search-result__link")).to_be_visible()


def test_a_page_is_readable_on_a_phone(reader, site):
    size = reader.viewport_size
    go(reader, site, "long.html")
    contents = reader.locator(".page-contents")
    expect(contents).to_be_hidden()
    reader.set_viewport_size({"width": 390, "height": 700})
    try:
        contents.get_by_text("目次").click()
        contents.get_by_role("link", name="一覧表").click()
        cell = reader.locator("td", has_text="横に長い")
        expect(cell).to_be_in_viewport()
        assert cell.bounding_box()["width"] > 150
        assert reader.evaluate("document.body.scrollWidth") <= 390
        reader.locator("article img.is-reduced").click()
        assert reader.locator("dialog img").bounding_box()["width"] == 2000
        reader.keyboard.press("Escape")
        expect(reader.locator("dialog")).to_have_count(0)
    finally:
        reader.set_viewport_size(size)


def test_the_home_page_is_the_manuals_own_and_labels_are_japanese(
    reader, site
):
    reader.goto((site / "index.html").as_uri())
    expect(reader.locator("article")).to_contain_text("この手引きの構成を示す")
    assert search(reader, "構成を示す").count() == 1
    assert "ページが見つかりません" in (site / "404.html").read_text("utf-8")
    assert not (site / "sitemap.xml").exists()


def test_only_a_link_that_leaves_the_site_has_an_arrow(reader, site):
    after = "link => getComputedStyle(link, '::after').content"
    go(reader, site, "long.html")
    assert "↗" in reader.get_by_role("link", name="見本").evaluate(after)
    go(reader, site, "faq.html")
    assert "↗" not in reader.get_by_role("link", name="こちら").evaluate(after)


def test_the_keys_lead_to_the_section_and_scrolling_to_every_page(
    reader, site
):
    go(reader, site, "step00.html")
    results = search(reader, "共通の作業")
    while (shown := results.count()) < STEPS:
        results.last.scroll_into_view_if_needed()
        expect(results).not_to_have_count(shown)
    assert len(set(results.all_inner_texts())) == results.count() == STEPS
    search(reader, "バッチ")
    reader.keyboard.press("ArrowDown")
    reader.keyboard.press("Enter")
    expect(reader.locator(".md-content mark")).to_be_in_viewport()
    expect(reader.locator("#__search")).not_to_be_checked()


def test_a_page_names_its_source_and_has_one_table_of_contents(reader, site):
    go(reader, site, "dao.html")
    article = reader.locator("article")
    expect(article.locator("footer")).to_contain_text(COPYRIGHT)
    expect(article.locator("footer")).to_contain_text(
        re.compile(r"元のページ · 取得日: \d{4}-\d\d-\d\d")
    )
    original = article.locator("footer a").get_attribute("href")
    assert original.startswith("http://127.0.0.1:")
    assert original.endswith("/dao.html")
    expect(article.locator("h2 .headerlink")).to_have_count(2)
    expect(article).not_to_contain_text("目次", use_inner_text=True)
    expect(article.locator("ul:visible")).to_have_count(0)
    expect(reader.locator(".md-sidebar--secondary li")).to_have_count(2)
    html = next(site.glob("markdown/*/dao.html")).read_text("utf-8")
    assert '<pre class="mermaid">' in html


def test_a_call_out_has_only_its_own_title(reader, site):
    go(reader, site, "city.html")
    expect(reader.locator(".admonition-title")).to_have_text("注意")
    expect(reader.locator(".admonition")).to_have_text("注意 駐車場はない。")
    go(reader, site, "long.html")
    expect(reader.locator("li .admonition.important")).to_contain_text(
        "入れ子"
    )


def test_only_a_page_with_a_formula_loads_anything_from_outside(reader, site):
    outside = reader.locator("script[src^=http], link[href^=http]")
    go(reader, site, "city.html")
    expect(outside).to_have_count(0)
    go(reader, site, "queue.html")
    expect(outside).to_have_attribute("src", re.compile("mathjax"))


def test_a_long_list_is_cut_in_the_sidebar_and_whole_at_the_top(reader, site):
    steps = reader.locator(".md-sidebar--primary a", has_text="手順")
    go(reader, site, "step00.html")
    assert NEIGHBOURS / 2 < steps.count() <= NEIGHBOURS
    reader.get_by_role("link", name="…").click()
    expect(steps.filter(has_text="手順55")).to_be_attached()
    reader.goto((site / "index.html").as_uri())
    assert steps.count() == STEPS
