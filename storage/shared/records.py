"""The format of the shared records, and their reading as untrusted input.

`vault.json` says where the vault came from. Each `files-*.jsonl` has a line
for each file of one manual. An empty line follows each record, so that git can
merge changes to two records that are neighbours.
"""

import re
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from utils.errors import Docs2VaultError
from utils.files import read_bytes
from utils.records.compiled import Flavor
from utils.records.manuals import FoundManual, RemovedManual
from utils.urls import normalize

T = TypeVar("T")

FOLDER = ".docs2vault"
VAULT_FILE = "vault.json"
FILE_LISTS = "files-*.jsonl"
FORMAT = 1
# A source on disk that this machine lacks has a path in this folder.
ABSENT_SOURCES = "data/absent"

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7}|\|{7})|^={7}$", re.MULTILINE)
_Digest = Annotated[str, msgspec.Meta(pattern=r"^([0-9a-f]{64})?\Z")]


class VaultRecord(Struct, frozen=True, omit_defaults=True):
    """Where the vault came from, and the settings that shape it.

    `sources` has the file name of each source on disk, by its host.
    `editions` has the edition of each manual, by its root.
    """

    format: int
    urls: list[str] = []
    start_urls: list[str] = []
    start_folders: list[str] = []
    uses_config_sites: bool = False
    sources: dict[str, str] = {}
    flavor: Flavor = "portable"
    names: Literal["urls", "titles"] = "urls"
    merge: bool = True
    only: list[str] = []
    choice: tuple[list[str], list[FoundManual]] | None = None
    removed: list[RemovedManual] = []
    settings: dict[str, Any] = {}
    editions: dict[str, str] = {}

    def __post_init__(self) -> None:
        for url in (*self.urls, *self.start_urls, *self.start_folders):
            _check_url(url)


class FileRecord(Struct, frozen=True, omit_defaults=True):
    """One file that we wrote, with its `path` under `output/`.

    `key` is that of its page or asset. `digest` is the SHA-256 of what we
    wrote, `lines` has a short hash of each line of it, and `wording` is a
    digest of the page's words without its links. A `departed` page has left
    the site, and is known by its `text` if it returns; see
    storage.db.departed for that and for `arrival`.
    """

    path: str
    kind: Literal["page", "departed", "asset", "other"]
    key: str = ""
    url: str = ""
    title: str = ""
    manual: str = ""
    language: str = ""
    profile: str = ""
    media_type: str = ""
    named_by: Literal["", "title", "user", "redirect"] = ""
    arrival: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0
    digest: _Digest = ""
    wording: str = ""
    lines: str = ""
    text: str = ""

    def __post_init__(self) -> None:
        steps = self.path.split("/")
        if (
            re.search(r"[\\\x00]", self.path)
            or any(not step.strip(". ") for step in steps)
            or any(step.startswith(".") for step in steps[:-1])
            or any(PurePath(step).drive for step in steps if ":" in step)
        ):
            raise ValueError(f"the path {self.path!r} is not in the vault")
        if not (
            steps[0] == "assets"
            if self.kind == "asset"
            else self.path.endswith(".md")
            or (self.kind, self.path) == ("other", "navigation_tree.json")
        ):
            raise ValueError(f"the path {self.path!r} does not fit its kind")
        if self.kind == "page":
            _check_url(self.url)
        if self.kind in ("page", "asset") and "/" not in self.key:
            raise ValueError(f"{self.key!r} is not a key")

    @property
    def name(self) -> str:
        """What no other record has. A page may hold a departed page's path."""
        return self.key if self.kind == "departed" else f"/{self.path}"


def _check_url(url: str) -> None:
    if not url.startswith(("http://", "https://")) or not normalize(url):
        raise ValueError(f"{url!r} is not an http(s) URL")


def encode_vault(record: VaultRecord) -> bytes:
    data = msgspec.json.encode(record, order="deterministic")
    return msgspec.json.format(data, indent=1) + b"\n"


def has_records(output: Path) -> bool:
    return (output / FOLDER / VAULT_FILE).exists()


def signature(output: Path) -> list[str]:
    """Something that changes whenever a file of the records does."""
    folder = output / FOLDER
    files = [*folder.glob(VAULT_FILE), *sorted(folder.glob(FILE_LISTS))]
    stats = ((file.name, file.lstat()) for file in files)
    return [f"{name} {s.st_size} {s.st_mtime_ns}" for name, s in stats]


def read_records(output: Path) -> tuple[VaultRecord, dict[str, FileRecord]]:
    """The file records are given by name. Any fault raises an error."""
    file = output / FOLDER / VAULT_FILE
    text = _read(file)
    version = _decode(text, dict[str, Any], str(file)).get("format")
    if isinstance(version, int) and version > FORMAT:
        raise Docs2VaultError(
            f"{file} comes from a newer docs2vault, and was left as it is. "
            "Upgrade docs2vault."
        )
    vault = _decode(text, VaultRecord, str(file))
    records: dict[str, FileRecord] = {}
    for file in sorted((output / FOLDER).glob(FILE_LISTS)):
        for number, line in enumerate(_read(file).split("\n"), 1):
            if not line.strip():
                continue
            record = _decode(line, FileRecord, f"{file} line {number}")
            if records.setdefault(record.name, record) != record:
                raise Docs2VaultError(
                    f"{file} line {number} is a second record for "
                    f"{record.path}. Nothing was changed. Delete the record "
                    "of the older release, and run again."
                )
    return vault, records


def _read(file: Path) -> str:
    if file.is_symlink() or file.parent.is_symlink():
        raise _damaged(str(file), "it is a symbolic link")
    try:
        text = read_bytes(file).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise _damaged(str(file), "it is not in UTF-8") from None
    if marker := _CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise Docs2VaultError(
            f"{file} has git's conflict markers at line {line}. Nothing was "
            "changed. Resolve the merge conflict: in this file and in the "
            "pages, keep the side with the newer release. Then run `update`."
        )
    return text


def _decode(text: str, kind: type[T], place: str) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(place, str(error)) from None


def _damaged(place: str, reason: str) -> Docs2VaultError:
    return Docs2VaultError(
        f"{place} cannot be used: {reason}. Nothing was changed. Restore the "
        "file from git, and run again."
    )
