"""One tree of all mirrored pages, in the site's own order and titles."""

from storage.navigation.builder import build_tree
from storage.navigation.nodes import Node, PageInfo
from storage.navigation.tree import SiteTree

__all__ = ["Node", "PageInfo", "SiteTree", "build_tree"]
