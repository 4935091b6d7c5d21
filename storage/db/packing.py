"""Records as compressed bytes, and digests of bytes."""

import hashlib
import zlib
from typing import TypeVar

from msgspec import msgpack

T = TypeVar("T")


def compress(data: bytes) -> bytes:
    # The next levels cost twice the time for a tenth less space.
    return zlib.compress(data, 1)


def unpack_text(data: bytes | None) -> str:
    """The text that was compressed. It is empty if nothing was stored."""
    return zlib.decompress(data).decode() if data else ""


def pack(record: object) -> bytes:
    return compress(msgpack.encode(record))


def unpack(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(zlib.decompress(data), type=kind)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
