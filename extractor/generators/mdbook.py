"""mdBook. Since 0.4.41 a script draws its sidebar, which `toc.html` holds."""

from extractor.generators.profile import IndexFile, IndexPage, Profile

_ROOT = r"^inline .*?\bpath_to_root = \"([^\"]*)\""

MDBOOK = Profile(
    name="mdbook",
    marks=(_ROOT,),
    detect=("body.sidebar-iframe-inner",),
    navigation=("ol.chapter",),
    index_pages=(IndexPage("", "body.sidebar-iframe-inner"),),
    # The whole book once more. mdBook refuses a chapter of this name.
    skip=(r"/print\.html$",),
    root=(_ROOT,),
    index_files=(
        IndexFile("toc.html", "page", r"^script .*\btoc(-\w+)?\.js"),
    ),
    stock_scripts=(
        r"^script (.*/)?(toc|book|searcher|searchindex)(-\w+)?\.js",
    ),
)
