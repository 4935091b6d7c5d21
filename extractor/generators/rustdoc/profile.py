"""rustdoc. A trait's page may get further implementors from a script."""

from extractor.generators.profile import Profile

RUSTDOC = Profile(
    name="rustdoc",
    marks=(r"^generator rustdoc",),
    idle_scripts=(
        r"^script (.*/)?static\.files/(storage|main)-\w+\.js$",
        r"^script (.*/)?(sidebar-items|crates)[\d.]*js$",
        r'^inline if ?\(window\.location\.protocol.*rel="preload" as="font"',
    ),
    stock_scripts=(
        r"^script (.*/)?(static\.files/|(trait|type)\.impl/|implementors/)",
    ),
)
