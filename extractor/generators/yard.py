"""YARD, for Ruby. Its menu is a page in an inline frame."""

from extractor.generators.profile import IndexPage, Profile

_LIST = "#content > ul#full_list"

YARD = Profile(
    name="yard",
    detect=("#search > a.full_list_link", _LIST),
    content=("#main > #content",),
    navigation=(f"{_LIST}.class",),
    index_pages=(IndexPage(r"_list\.html$", _LIST),),
    stock_scripts=(r"^script (.*/)?js/(app|full_list)\.js",),
)
