"""The site of `export mkdocs`, opened from its folder in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from storage.exports.templates.hooks.sidebar import NEIGHBOURS
from tests.vault.handbook import COPYRIGHT, STEPS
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
    expect(reader.locator("article").get_by_text("ﾊﾞｯﾁ")).to_be_in_viewport()
    expect(reader.locator("#__search")).not_to_be_checked()


def test_a_page_names_its_source_and_has_one_table_of_contents(reader, site):
    go(reader, site, "dao.html")
    article = reader.locator("article")
    expect(article.locator("footer")).to_contain_text(COPYRIGHT)
    original = article.locator("footer a").get_attribute("href")
    assert original.startswith("http://127.0.0.1:")
    assert original.endswith("/dao.html")
    expect(article.locator("h2 .headerlink")).to_have_count(2)
    expect(article).not_to_contain_text("目次")
    expect(article.locator("ul")).to_have_count(0)
    expect(reader.locator(".md-sidebar--secondary li")).to_have_count(2)
    html = next(site.glob("markdown/*/dao.html")).read_text("utf-8")
    assert '<pre class="mermaid">' in html


def test_a_call_out_has_only_its_own_title(reader, site):
    go(reader, site, "city.html")
    expect(reader.locator(".admonition-title")).to_have_text("注意")
    expect(reader.locator(".admonition")).to_have_text("注意 駐車場はない。")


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
