"""Separates a page's content from its menus, headers and footers."""
