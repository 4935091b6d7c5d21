"""Sphinx, from 1.x on, in any theme."""

from extractor.generators.profile import IndexFile, IndexPage, Profile
from extractor.generators.sphinx.indexes import for_this_build

SPHINX = Profile(
    name="sphinx",
    reads_sheets=False,
    marks=(
        r"^html data-content_root=",
        r"^script .*_static/(doctools|documentation_options)\.js",
        r"^inline .*\bDOCUMENTATION_OPTIONS\s*=",
    ),
    content=(
        "article.bd-article",  # PyData and Book
        "main.bd-content[role=main]",  # PyData before it had an article
        "article[role=main]",  # Furo
        "div.rst-content div[itemprop=articleBody]",  # Read the Docs
        "div.bodywrapper > div.body, div.body[role=main]",
    ),
    # Whatever a theme calls its column, the page's sections are in it.
    around_content=(
        "[role=main]",
        "div:not(.section):has(> div.section > h1), div:has(> section > h1)",
    ),
    chrome=(".prev-next-area, .prev-next-bottom",),
    navigation=(
        "div.wy-menu-vertical",
        "div.sidebar-tree",
        "nav.bd-docs-nav, nav.bd-links",
        "div.sphinxsidebarwrapper",
    ),
    index_pages=(
        IndexPage(
            r"/genindex[^/]*(/|/index\.html)?$",
            "div.genindex-jumpbox, table.indextable, h1#index",
        ),
        IndexPage(
            r"/search(\.html|/|/index\.html)?$",
            "#search-results, h1#search-documentation, "
            "script[src*='searchtools.js']",
        ),
        IndexPage(
            r"modindex(\.html|/|/index\.html)?$",
            "div.modindex-jumpbox, table.modindextable",
        ),
    ),
    skip=(r"/_sources/", r"/_modules/"),
    root=(
        r"^html data-content_root=(.+)",
        r"^inline .*?\bURL_ROOT\s*:\s*['\"]([^'\"#]*)#?['\"]",
        r"^script (.*?)_static/(?:documentation_options|doctools)\.js",
    ),
    index_files=(
        IndexFile("searchindex.js", "sphinx-search"),
        IndexFile("objects.inv", "sphinx-inventory"),
        IndexFile("genindex.html", "page"),
    ),
    choose_index=for_this_build,
    # Those of Sphinx and of well-known extensions.
    idle_scripts=(
        r"^script .*_static/(jquery|underscore|doctools|documentation_options"
        r"|translations|language_data|sphinx_highlight"
        r"|_sphinx_javascript_frameworks_compat|copybutton|design-tabs"
        r"|scripts/(furo(-extensions)?|fontawesome))\.js(\?.*)?$",
        # The PyData theme before 0.8.
        r"^script .*_static/js/index\.[0-9a-f]{20}\.js$",
        r"^inline var DOCUMENTATION_OPTIONS = \{[^{}()]*\};?$",
        r"^inline \$\('#searchbox'\)\.show\(0\);$",
        r"^inline document\.getElementById\('searchbox'\)"
        r'\.style\.display = "block"$',
    ),
    idle_theme_scripts=(
        (r"^inline .*\bSphinxRtdTheme\.", r"^script .*_static/js/theme\.js"),
    ),
    stock_scripts=(
        r"^script .*_static/(searchtools|sidebar|js/versions"
        r"|scripts/(pydata-sphinx|sphinx-book)-theme)\.js",
        r"^script (.*/)?searchindex\.js|^script /_/static/javascript/",
    ),
)
