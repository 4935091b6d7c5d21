"""File names whose bytes come with no encoding: in a URL, or in a zip."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

# The strictest come first, since the last ones read any bytes.
_ENCODINGS = ("euc_jp", "cp932", "gbk", "cp950", "cp949")
_ENCODINGS_OF_ONE_BYTE = ("cp850", "cp1252", "cp852", "cp866", "cp1251")


def readings(
    names: Collection[bytes], likely: str = ""
) -> Iterator[list[str]]:
    """The names in each encoding that can read them all."""
    first = ("utf-8", likely) if likely else ("utf-8",)
    for encoding in (*first, *_ENCODINGS, *_ENCODINGS_OF_ONE_BYTE):
        with suppress(UnicodeDecodeError):
            yield [name.decode(encoding) for name in names]


def best_reading(
    names: Collection[bytes], text: Callable[[], str], likely: str = ""
) -> list[str]:
    """The reading whose characters are most often found in `text`, the pages
    that use the names. `likely` is the encoding that wins a tie."""
    with suppress(UnicodeDecodeError):
        return [name.decode() for name in names]
    used = set(text())

    def share_used(reading: list[str]) -> float:
        special = [each for each in "".join(reading) if not each.isascii()]
        return sum(each in used for each in special) / max(len(special), 1)

    return max(readings(names, likely), key=share_used)
