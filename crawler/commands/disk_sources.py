"""Which sources on disk a command names, and which the mirror remembers."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from crawler.commands.arguments import Arguments, names_a_path
from crawler.context import RunContext
from crawler.disk.hosts import host_for, without_version
from storage.db.database import MetadataDB
from storage.db.meta import Meta
from storage.shared.records import ABSENT_SOURCES
from utils.errors import ConfigError


def disk_sources(arguments: Arguments, db: MetadataDB) -> dict[str, Path]:
    """Each source's path, by the host that it is mirrored under."""
    sources = {
        host: _resolved(arguments.dir / path)
        for host, path in db.get_meta(Meta.DISK_SOURCES, {}).items()
    }
    if arguments.command not in ("crawl", "update", "list"):
        return sources
    is_update = arguments.command == "update"
    if is_update and not all(map(names_a_path, arguments.operands)):
        raise ConfigError(
            "`update` takes no URL, because the mirror remembers its sites. "
            "To add a site, give its URL without `update`."
        )
    for path in map(_as_path, filter(names_a_path, arguments.operands)):
        if path not in sources.values():
            find_host = _replaced_by if is_update else host_for
            sources[find_host(path, sources)] = path
    for path in sources.values():
        if path.parent == _resolved(arguments.dir / ABSENT_SOURCES):
            raise ConfigError(
                f"This vault was made from {path.name}, and its place on this "
                "machine is not known. Name it, or its next release, with "
                "`update PATH`."
            )
    return sources


def pages_on_disk(context: RunContext) -> Iterator[str]:
    """The URL of each page on disk, except those that a crawl would skip."""
    for host, source in context.disk_sources.items():
        for path, is_generated in source.pages(context.registry.profiles):
            url = f"http://{host}{path}"
            settings = context.urls.settings_for(url)
            if not is_generated or settings.keep_generated_pages:
                yield url


def _resolved(path: Path | str) -> Path:
    return Path(os.path.realpath(path))


def _as_path(word: str) -> Path:
    path = os.path.expanduser(word)
    if word.lower().startswith("file:"):
        from urllib.request import url2pathname

        parts = urlsplit(word)
        is_here = parts.netloc.lower() in ("", "localhost")
        if not is_here and os.name != "nt":
            raise ConfigError(
                f"{word} is on another machine. Mount it, and give its path."
            )
        share = "" if is_here else f"//{parts.netloc}"
        path = url2pathname(share + parts.path)
    if not os.path.exists(path):
        raise ConfigError(f"There is no file or folder {path}.")
    return _resolved(path)


def _replaced_by(path: Path, sources: dict[str, Path]) -> str:
    if not sources:
        raise ConfigError(
            "This is a mirror of web sites, and `update PATH` is for a mirror "
            "of a source on disk."
        )
    if len(sources) == 1:
        return next(iter(sources))
    # The whole name comes first, as its number may be a volume's.
    for name_of in (os.path.basename, without_version):
        matches = [
            h for h, p in sources.items() if name_of(p) == name_of(path)
        ]
        if len(matches) == 1:
            return matches[0]
    raise ConfigError(
        f"The name of {path} does not tell which source it replaces. Give it "
        "the old source's name, apart from the version, or copy it over the "
        "old source. The sources are: " + ", ".join(map(str, sources.values()))
    )
