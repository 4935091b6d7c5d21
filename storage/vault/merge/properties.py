"""Front matter, merged key by key and in each side's own spelling."""

import re
from typing import Any, NamedTuple, TypeGuard

import yaml

from storage.vault.front_matter import property_line

_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.S | re.M)
_ENTRY_START = re.compile(r"^(?=[^\s-]|-\S)", re.M)
_LINK = re.compile(r"\[\[(?:[^|\]]*/)?([^|\]]*?)(?:\.md)?(?:\|.*)?\]\]")


class Properties(NamedTuple):
    """The entries of a page's front matter, as written and as read.

    A comment, or what is not YAML, is an entry with its text for a key.
    """

    texts: dict[str, str]
    values: dict[str, Any]

    @classmethod
    def take(cls, page: str) -> tuple["Properties", str]:
        """The front matter, and the rest of the page."""
        found = cls({}, {})
        block = _BLOCK.match(page)
        if not block:
            return found, page
        for text in filter(str.strip, _ENTRY_START.split(block[1])):
            key, value = _read(text)
            while key in found.texts:
                key += "\n"
            found.texts[key], found.values[key] = text, value
        return found, page[block.end() :]


def merge_properties(
    base: Properties, mine: Properties, site: Properties
) -> tuple[str, list[str]]:
    """The front matter, and the user's entries that gave way to the site's."""
    entries, overruled = [], []
    for key in mine.texts | site.texts:
        old, own, new = (each.values.get(key) for each in (base, mine, site))
        if new in (old, own) or (old is None and own is not None):
            entries.append(mine.texts.get(key, ""))
        elif own is None or _target(own) in (_target(old), _target(new)):
            entries.append(site.texts.get(key, ""))
        elif _is_list(old) and _is_list(own) and _is_list(new or []):
            kept = [
                each for each in new or () if each in own or each not in old
            ]
            added = [each for each in own if each not in old + kept]
            entries.append(property_line(key, kept + added))
        else:
            entries.append(site.texts.get(key, ""))
            overruled.append(mine.texts[key].rstrip("\n"))
    text = "".join(entries)
    return text and f"---\n{text}---\n\n", overruled


def _read(entry: str) -> tuple[str, Any]:
    try:
        # This loader leaves `title: 1.0` the text that it was with quotes.
        [(key, value)] = yaml.load(entry, yaml.BaseLoader).items()
    except (yaml.YAMLError, AttributeError, ValueError, TypeError):
        return entry, entry
    has_comment = entry.count("#") > str(value).count("#")
    return key, entry if has_comment else value


def _is_list(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(v, str) for v in value)


def _target(value: Any) -> Any:
    """Obsidian respells a link to a page that is moved."""
    link = _LINK.fullmatch(value) if isinstance(value, str) else None
    return link[1] if link else value
