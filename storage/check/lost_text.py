"""Text of the site's that an edited page no longer holds."""

import re
from collections.abc import Iterator

from storage.mirror import Mirror
from storage.navigation import PageInfo
from storage.vault.line_hashes import UNKNOWN
from storage.vault.merge.alignment import align
from storage.vault.merge.recovery import recover_for_merge
from storage.vault.merge.units import split
from storage.vault.parser import FRONT_MATTER, VaultFile
from storage.vault.plain_text.blocks import plain_blocks
from utils.text import alphanumeric

_LIST_NUMBER = re.compile(r"^[> -]*\d+\. ")


def why_lost(
    mirror: Mirror, page: PageInfo, text: str, file: VaultFile
) -> str:
    """What an edited page lacks of its own text. Added notes are no fault."""
    present = "".join(letters for _, letters in _pieces(file))
    wanted = VaultFile(_must_remain(mirror, page, text), mirror.flavor)
    lost = [piece for piece, each in _pieces(wanted) if each not in present]
    if not lost:
        return ""
    more = f" and {len(lost) - 1} more" if lost[1:] else ""
    return f"the file no longer holds “{lost[0][:60]}”{more}"


def _must_remain(mirror: Mirror, page: PageInfo, text: str) -> str:
    """The text that the file must still hold.

    Where edits are merged, a reworded line is not lost. A line that was only
    cut short has lost a part.
    """
    writer, path = mirror.writer, f"output/{page.path}"
    base = writer.ledger.text(path)
    is_set_aside = writer.conflicts.path_of_ours(path).exists()
    if is_set_aside or not (writer.merges and base):
        return mirror.compiled(page.key).fill(lambda _: "link")
    if UNKNOWN in base:
        # A clone knows the lines that the user changed only by their hashes.
        base = recover_for_merge(base, text, text)
    ours, mine = (
        [unit.text for unit in split(FRONT_MATTER.sub("", each))]
        for each in (base, text)
    )
    kept = {
        old
        for new, old in align(ours, mine).items()
        if not _is_cut_from(mine[new], ours[old])
    }
    return "\n\n".join(
        x.lstrip() for at, x in enumerate(ours) if at not in kept
    )


def _is_cut_from(edited: str, original: str) -> bool:
    """Whether the edit took letters out and added none."""
    left, whole = alphanumeric(edited), alphanumeric(original)
    rest = iter(whole)
    return len(left) < len(whole) and all(letter in rest for letter in left)


def _pieces(file: VaultFile) -> Iterator[tuple[str, str]]:
    """Each paragraph, row and line of code, and its letters alone."""
    for block in plain_blocks(file):
        for text in (block.head, *block.parts):
            yield text, alphanumeric(_LIST_NUMBER.sub("", text))
