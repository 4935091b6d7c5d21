"""MkDocs, in its two built-in themes and in Material."""

from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.tasks import WATCHED

MKDOCS = Profile(
    name="mkdocs",
    reads_sheets=False,
    marks=(
        r"^generator (mkdocs|zensical)",
        r"^inline .*\bmkdocs_page_name\b",
        r"^inline (var|const) base_url = ['\"][./]*['\"]",
    ),
    content=(
        "article.md-content__inner",
        "div.rst-content div[itemprop=articleBody]",
        "div.col-md-9[role=main]",
    ),
    chrome=(
        ".md-content__button, .md-source-file, .md-feedback, nav.md-tags",
    ),
    navigation=(
        "nav.md-nav--primary",
        "div.wy-menu-vertical",
        "#navbar-collapse > ul:first-of-type",
    ),
    index_pages=(IndexPage(r"/search\.html$", "h1#search"),),
    root=(
        r"^inline .*?\bbase_url = ['\"]([./]*)['\"]",
        r"^script (.*?)assets/javascripts/bundle\.",
        r"^link (.*?)css/theme\.css$",
    ),
    index_files=(
        IndexFile("sitemap.xml", "sitemap"),
        IndexFile("search/search_index.json", WATCHED),
    ),
    stock_scripts=(
        r"^script .*assets/javascripts/bundle\.\w+\.min\.js",
        r"^script (.*/)?(js/(base|darkmode|theme(_extra)?)|search/main)\.js",
        r"^inline .*\b__md_(get|scope)\b",
    ),
)
