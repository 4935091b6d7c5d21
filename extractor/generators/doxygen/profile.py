"""Doxygen, from 1.5 on."""

from extractor.generators.profile import (
    IndexFile,
    IndexPage,
    Profile,
    on_demand,
)

_TREE_DATA = r"^script .*\bnavtreedata\.js"

DOXYGEN = Profile(
    name="doxygen",
    marks=(r"^generator Doxygen", r"^link .*\bdoxygen\.css"),
    detect=("div.memitem > div.memproto", "table.memberdecls"),
    content=("div.header > div.headertitle, div.contents",),
    prepare=on_demand("doxygen.markup", "prepare"),
    index_pages=(IndexPage(r"/doxygen_crawl\.html$"),),
    root=(r"^script (.*?)(?:navtree|menudata|dynsections)\.js",),
    index_files=(
        IndexFile("navtreedata.js", "doxygen-tree", _TREE_DATA),
        # Before 1.8.8 the tree stood in the script that draws it.
        IndexFile(
            "navtree.js",
            "doxygen-tree",
            r"\A(?![\s\S]*navtreedata\.js)[\s\S]*\bnavtree\.js",
        ),
        IndexFile(
            "menudata.js",
            "doxygen-tabs",
            r"\A(?![\s\S]*navtreedata\.js)[\s\S]*\bmenudata\.js",
        ),
    ),
    stock_scripts=(
        r"^script (.*/)?(dynsections|resize|navtree(data)?|menu(data)?|cookie"
        r"|darkmode_toggle|search/search(data)?)\.js$",
    ),
)
