"""Dokka's HTML format, whose sidebar is a file that a script loads."""

from extractor.generators.profile import IndexFile, IndexPage, Profile

# Dokka 2 renamed the parts, and put one element around them.
_MENU = "body > div.sideMenuPart, body > div.toc--part, body > div.sideMenu"

DOKKA = Profile(
    name="dokka",
    marks=(r"^script .*\bscripts/navigation-?[lL]oader\.js",),
    detect=(_MENU,),
    navigation=(_MENU,),
    index_pages=(IndexPage(r"/navigation\.html$", _MENU),),
    root=(r"^script (.*?)scripts/navigation-?[lL]oader\.js",),
    index_files=(IndexFile("navigation.html", "page"),),
    stock_scripts=(
        r"^script (.*/)?(ui-kit/|scripts/(main|navigation-loader|sourceset_"
        r"|platform-content|symbol-parameters|safe-local-storage))",
        r"^script .*kotlin-playground",
    ),
)
