"""Reads an HTML tree into the blocks of `markdown.model`."""
