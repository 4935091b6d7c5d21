"""File operations that cope with Windows, its scanners and network drives."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, TypeVar

T = TypeVar("T")

# A file is first written under this name in its target's folder, so that the
# rename never crosses file systems.
_PARTIAL = ".docs2vault.tmp"
_LONG = "\\\\?\\"
_LOCK_WAIT_SECONDS = 3 if sys.platform == "win32" else 0
# If all files are read-only, waiting for each of them would take hours.
_MAX_FAILED_WAITS = 10
_REMOTE = re.compile(r"nfs\d?|cifs|smb\w*|9p|drvfs|vboxsf|fuse\.sshfs")

_failed_waits = 0


def retry_if_locked(action: Callable[[], T]) -> T:
    """Run `action`, and retry while another program locks its file.

    Windows refuses a file while a virus scanner or a sync client has it open.
    """
    global _failed_waits
    with suppress(PermissionError):
        return action()
    import tenacity

    gives_up = _failed_waits >= _MAX_FAILED_WAITS
    try:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PermissionError),
            wait=tenacity.wait_exponential(0.05, max=0.5),
            stop=tenacity.stop_after_delay(
                0 if gives_up else _LOCK_WAIT_SECONDS
            ),
            reraise=True,
        )(action)
    except PermissionError:
        _failed_waits += 1
        raise


def long_path(folder: Path) -> Path:
    """The form of a path that Windows accepts beyond 259 characters."""
    if sys.platform != "win32" or str(folder).startswith(_LONG):
        return folder
    full = os.path.abspath(folder)
    return Path(
        _LONG + ("UNC" + full[1:] if full.startswith("\\\\") else full)
    )


def is_on_network(path: Path) -> bool:
    real = path.resolve()
    if sys.platform == "win32":
        # Resolving turns a mapped drive into its share.
        return not re.fullmatch(r"(\\\\\?\\)?[A-Za-z]:", real.drive)
    kinds = {}
    with suppress(OSError):
        for line in os.fsdecode(
            Path("/proc/mounts").read_bytes()
        ).splitlines():
            _, mount, kind, *_ = line.split(" ")
            kinds[Path(mount.replace("\\040", " "))] = kind
    kind = next((kinds[each] for each in real.parents if each in kinds), "")
    return bool(_REMOTE.fullmatch(kind))


def is_writable(file: Path) -> bool:
    """Whether a file can be written.

    This creates the file, because on Windows only an attempt can tell.
    """
    if file.exists() and not os.access(file.parent, os.W_OK):
        return False
    try:
        file.open("ab").close()
    except OSError:
        return False
    return True


def stderr_tail(errors: IO[bytes] | None) -> str:
    """The end of a child process's error output, to add to a message."""
    if errors is None or errors.closed:
        return ""
    errors.seek(max(errors.seek(0, os.SEEK_END) - 400, 0))
    said = " ".join(errors.read().decode(errors="replace").split())
    return said and f", saying: {said}"


def open_to_read(path: Path) -> BufferedReader:
    return retry_if_locked(lambda: path.open("rb"))


def read_bytes(path: Path) -> bytes:
    return retry_if_locked(path.read_bytes)


def read_chunks(path: Path) -> Iterator[bytes]:
    with open_to_read(path) as file:
        while chunk := file.read(1 << 20):
            yield chunk


def remove(path: Path) -> None:
    retry_if_locked(lambda: path.unlink(missing_ok=True))


def discard(path: Path) -> None:
    """Remove a file of ours, or leave it if it is locked."""
    with suppress(PermissionError):
        remove(path)


def move(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    retry_if_locked(lambda: path.replace(target))


def write_atomically(
    target: Path, chunks: Iterable[bytes], mode: int = 0o666
) -> None:
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, mode)

    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(_PARTIAL)
    try:
        remove(partial)
    except PermissionError:
        # A locked temporary file must not block the rest of its folder.
        partial = target.with_name(f".{os.urandom(4).hex()}{_PARTIAL}")
    try:
        with open(partial, "xb", opener=opener) as file:
            file.writelines(chunks)
        retry_if_locked(lambda: partial.replace(target))
    except BaseException:
        discard(partial)
        raise
