"""pkgdown, for R packages."""

from extractor.generators.profile import Profile

PKGDOWN = Profile(
    name="pkgdown",
    marks=(r"^script (.*/)?pkgdown\.js",),
    around_content=("main#main", "div.contents"),
    # The name of the source file, which no reader is shown, and the logo.
    chrome=(".page-header > .name", ".page-header img.logo"),
    root=(r"^script ((?:.*/)?)pkgdown\.js",),
    stock_scripts=(r"^script (.*/)?(pkgdown\.js|deps/)",),
)
