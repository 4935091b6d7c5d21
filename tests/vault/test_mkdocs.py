"""Mirrors built by MkDocs in strict mode, and read in Chromium."""

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.support.server import serving
from tests.vault.awkward import SITE_NAME, TITLES
from tests.vault.sites import built, opened


@pytest.fixture(scope="module")
def reader(shared_copy_of):
    folder = built(shared_copy_of("sample"))
    with serving(folder) as site, opened(site.url) as page:
        page.goto(site.url)
        yield page


def test_a_reader_finds_their_way_through_the_sample_site(reader):
    menu = reader.locator(".md-sidebar--primary")
    article = reader.locator("article")
    for title in ("スクリプト開発 プログラミングガイド", "2. Java との連携"):
        menu.get_by_role("link", name=title).click()
        expect(article.locator("h1")).to_contain_text(title)

    article.get_by_role("link", name="セットアップガイド").click()
    expect(article.locator("h1")).to_contain_text("2. インストール")
    line = article.get_by_text("再起動中に届いたリクエスト")
    expect(line).to_be_in_viewport()
    header = reader.locator(".md-header").bounding_box()
    assert line.bounding_box()["y"] >= header["y"] + header["height"]

    call_out = article.locator(".admonition.note", has_text="起動ログ")
    expect(call_out).to_be_visible()
    reader.wait_for_load_state()
    assert call_out.locator("img").evaluate("image => image.naturalWidth") > 0

    # The word stands inside a sentence, with no space around it.
    reader.get_by_role("textbox").fill("告知")
    found = reader.locator(".md-search-result__link").first
    expect(found).to_contain_text("2. インストール")


def test_awkward_names_build_and_their_titles_stay_text(copy_of):
    site = built(copy_of("awkward"))
    parser = lxml.html.HTMLParser(encoding="utf-8")
    titles = []
    pages = {*site.glob("markdown/**/*.html"), site / "index.html"}
    for file in pages - set(site.glob("markdown/*/index.html")):
        document = lxml.html.parse(file, parser)
        title = document.xpath("string(//article/h1)").removesuffix("¶")
        in_tab = document.findtext(".//title")
        assert in_tab.split() == f"{title} - {SITE_NAME}".split()
        assert not document.xpath("//script[contains(., 'window.ran')]")
        active = "//a[contains(@class, 'md-nav__link--active')]"
        assert document.xpath(f"string({active})").split() == title.split()
        titles.append(title)
    assert sorted(titles) == sorted([SITE_NAME, *TITLES.values()])
