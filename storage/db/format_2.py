"""Reads a page that format 2 stored, until the page is converted again.

Format 2 stored a page with a list of optional edits, and in `page_questions`
the decisions that chose among them.
"""

from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import asdict, replace

from storage.db.database import MetadataDB
from storage.db.packing import unpack
from utils.records.compiled import SLOT, CompiledPage, Heading, Reference, slot

_Edit = tuple[int, int, str]


class _OptionalBlock(Struct, array_like=True):
    question: int
    rule: str
    text: str
    setting: str
    edit: _Edit | None = None
    headings: tuple[Heading, ...] = ()


class _OptionalTitle(Struct, array_like=True):
    text: str
    when: int
    unless: int
    edits: tuple[_Edit, ...]
    headings: tuple[Heading, ...]


class _OptionalEdits(Struct, array_like=True):
    questions: Any = ()
    blocks: tuple[_OptionalBlock, ...] = ()
    titles: tuple[_OptionalTitle, ...] = ()
    references: tuple[Reference, ...] = ()


class _StoredPage(CompiledPage, frozen=True):
    """A row of `compiled_pages`. Only format 2 wrote a `proposal`."""

    proposal: _OptionalEdits | None = None


def read_stored_page(db: MetadataDB, key: str, data: bytes) -> CompiledPage:
    fields = asdict(unpack(data, _StoredPage))
    optional: _OptionalEdits | None = fields.pop("proposal")
    page = CompiledPage(**fields)
    if optional is None:
        return page
    chosen = msgpack.decode(db.get("page_questions", "verdict", key=key))[0]
    blocks = [b for b in optional.blocks if b.question in chosen and b.edit]
    edits = [block.edit for block in blocks if block.edit]
    title, headings = page.title, list(page.headings)
    for other in optional.titles:
        if other.when in chosen and other.unless not in chosen:
            title, headings = other.text, list(other.headings)
            edits += other.edits
            break
    for block in blocks:
        for heading in block.headings:
            if block.edit and block.edit[2]:
                headings.append(heading)
            elif heading in headings:
                headings.remove(heading)
    if not edits:
        return page
    numbers: dict[int, int] = {}
    markdown = SLOT.sub(
        lambda found: (
            slot("r", numbers.setdefault(int(found[2]), len(numbers)))
            if found[1] == "r"
            else found[0]
        ),
        _edited(page.markdown, edits),
    )
    references = page.references + optional.references
    return replace(
        page,
        title=title,
        markdown=markdown,
        references=tuple(references[at] for at in numbers),
        headings=tuple(headings),
    )


def _edited(markdown: str, edits: list[_Edit]) -> str:
    # Edits count on an empty line after every block, the last one too.
    text, at = markdown + "\n", 0
    done: list[str] = []
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        done += (text[at:start], new)
        at = max(at, end)
    return "".join((*done, text[at:]))[:-1]
