"""A parsed command line, and how each flag is read."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from utils.secrets import Secrets
from utils.text import folded


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, 0 to 65535")
    return int(text)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _one_of(*names: str) -> dict[str, Any]:
    return {"type": folded, "choices": names}


_Switch = Annotated[bool, {"action": "store_true"}]
_OnOrOff = Annotated[bool | None, {"action": argparse.BooleanOptionalAction}]
_Number = Annotated[int | None, {"type": _positive, "metavar": "N"}]
_FOLDER = {"type": _path, "metavar": "DIR"}
_WORDS = {"action": "extend", "nargs": "+", "metavar": "WORDS"}
_TEXTS = {"action": "append", "metavar": "TEXT"}


class Arguments(NamedTuple):
    """A parsed command line. `command` is "crawl" if the line names none.

    `secrets` collects the passwords and tokens that the command meets. Each
    later field is a flag, annotated with its keywords for argparse.
    """

    command: str
    operands: tuple[str, ...]
    secrets: Secrets
    about: Annotated[Sequence[str], _WORDS] = ()
    all: _Switch = False
    annotated: _Switch = False
    chunk_size: _Number = None
    concurrency: _Number = None
    config: Annotated[Path | None, {"type": _path, "metavar": "FILE"}] = None
    dir: Annotated[Path, _FOLDER] = Path()
    flavor: Annotated[str | None, _one_of("portable", "obsidian")] = None
    force: _Switch = False
    json: _Switch = False
    limit: _Number = None
    max_pages: _Number = None
    merge: _OnOrOff = None
    names: Annotated[str | None, _one_of("urls", "titles")] = None
    no_open: _Switch = False
    obsidian: _Switch = False
    only: Annotated[Sequence[str], _TEXTS] = ()
    port: Annotated[int | None, {"type": _port, "metavar": "N"}] = None
    quick: _Switch = False
    render: Annotated[Any, _one_of("auto", "always", "never")] = None
    retry_failed: _Switch = False
    to: Annotated[Path | None, _FOLDER] = None
    with_notes: _Switch = False


FLAGS: dict[str, dict[str, Any]] = {
    "--" + name.replace("_", "-"): kind.__metadata__[0]
    for name, kind in Arguments.__annotations__.items()
    if name in Arguments._field_defaults
}


def names_a_path(word: str) -> bool:
    return word.lower().startswith("file:") or "://" not in word
