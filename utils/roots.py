"""Finds the folder that a page belongs to. Both are given as `page_key`s."""

import re
from collections.abc import Container


def root_of(key: str, roots: Container[str]) -> str:
    """The deepest of the folders that holds a key, or "" if none does."""
    path = re.split("[?#]", key, maxsplit=1)[0]
    # `/guide` belongs to `/guide/`, to which servers redirect it.
    path += "/"
    while "/" in path:
        path = path.rpartition("/")[0]
        if f"{path}/" in roots:
            return f"{path}/"
    return ""
