"""Docusaurus 2 and 3, in the classic theme."""

from extractor.generators.profile import IndexFile, IndexPage, Profile

DOCUSAURUS = Profile(
    name="docusaurus",
    marks=(r"^generator Docusaurus",),
    content=("div.theme-doc-markdown",),
    chrome=(
        "nav.theme-doc-breadcrumbs, nav.pagination-nav, "
        ".theme-doc-version-badge, .theme-doc-version-banner, "
        ".theme-doc-toc-mobile, .theme-doc-footer",
    ),
    navigation=("ul.theme-doc-sidebar-menu",),
    index_pages=(
        IndexPage(r"/search/?$", "html.search-page-wrapper"),
        IndexPage(
            r"/tags(/|$)",
            "html.docs-tags-list-page, html.docs-tags-doc-list-page",
        ),
    ),
    root=(r"^script (.*?)assets/js/runtime~main\.",),
    index_files=(IndexFile("sitemap.xml", "sitemap"),),
    stock_scripts=(
        r"^script .*assets/js/(runtime~)?main\.\w+\.js",
        r"^inline .*(docusaurus|data-theme)",
    ),
)
