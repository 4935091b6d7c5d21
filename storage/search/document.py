"""What the index keeps of one file."""

from typing import NamedTuple

from msgspec import Struct

from storage.search.words import pairs_for_prefix_search

# `log` in "catalog" counts for much less than `log` as a word.
_PART_OF_A_WORD = 0.1


class Searchable(Struct, array_like=True, gc=False):
    """A text in the two forms that terms are counted in.

    `folded` is the text after `words.fold`. `stems` has a space on each side
    of each stem.
    """

    folded: str
    stems: str

    def terms(self) -> str:
        return " ".join(pairs_for_prefix_search(self.folded)) + self.stems

    def count(self, term: str, *, is_stem: bool) -> float:
        if not is_stem:
            return self.folded.count(term)
        whole_words = self.stems.count(f" {term} ")
        return whole_words or _PART_OF_A_WORD * (term in self.folded)


class IndexedSection(Struct, array_like=True, gc=False):
    """A heading and the text up to the next heading.

    `line` counts from 0, and is the first line of `body`, which includes the
    heading. `level` is the heading's, and `names` are those of
    `words.names_of`.
    """

    line: int
    level: int
    names: list[str]
    heading: Searchable
    body: Searchable


class Document(Struct, array_like=True, gc=False):
    """A Markdown file.

    `text` is the file without its markup, with each word on the line where
    the file has it. The first section is what precedes any heading, and its
    `heading` is the title.
    """

    title: str
    source_url: str
    text: str
    sections: list[IndexedSection]

    def columns(self) -> tuple[str, str, str]:
        """The terms of the title, of the headings and of the text."""
        first, *rest = self.sections
        names = [name for each in self.sections for name in each.names]
        return (
            first.heading.terms(),
            " ".join([*names, *(each.heading.terms() for each in rest)]),
            " ".join(each.body.terms() for each in self.sections),
        )


class PreparedFile(NamedTuple):
    """A document as the index stores it. `columns` are its terms.

    `summary` holds the number of its sections, its length and its source URL.
    """

    document: bytes
    columns: tuple[str, str, str]
    words: set[str]
    summary: tuple[int, int, str]
