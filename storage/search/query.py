"""What the user typed, in the forms that the index and the ranking need."""

import re

from storage.search import words
from storage.search.document import Document

_SINGULAR = re.compile("[a-z]*[a-rt-z]")
_SCRIPT_RUN = re.compile("[a-z0-9]+|[ァ-ヺー]+|[々\u3400-\u9fff]+")


class Query:
    """Keywords or a sentence.

    `words` are what a page must hold to match fully: the folded pieces
    between spaces. `terms` have the weights by which pages are ranked, and
    `stems` are those terms that are not Japanese.
    """

    def __init__(self, typed: str) -> None:
        self.name = words.as_name(typed)
        self.phrase = words.fold(" ".join(typed.split()))
        typed_words = [*filter(None, map(words.fold, typed.split()))]
        subject = [w for w in typed_words if words.without_filler(w) != " "]
        self.is_english_sentence = 0 < len(subject) < len(typed_words)
        # The mark that ends a question is no part of its last word.
        self.words = [
            word.rstrip("?") if self.is_english_sentence else word
            for word in dict.fromkeys(subject or typed_words)
        ]
        # A lone word is sought as it was typed first, unless it is a plural.
        self.wants_exact_form = bool(_SINGULAR.fullmatch(self.phrase))
        self.terms = words.query_terms(typed)
        self.stems = {term for term in self.terms if words.words(term)}
        # It is one identifier, or one word in one script.
        self.is_one_word = not self.words[1:] and (
            self.phrase.isascii() or not _SCRIPT_RUN.findall(self.phrase)[1:]
        )

    def is_held_by(self, document: Document) -> bool:
        """Whether the query names a section of the file, or the file has
        every word in some form."""
        if any(self.name in section.names for section in document.sections):
            return True
        texts = [document.sections[0].heading]
        texts += [section.body for section in document.sections]

        def holds(word: str) -> bool:
            if any(word in text.folded for text in texts):
                return True
            spaced = f" {words.stem(word)} "
            return word.isalpha() and any(spaced in t.stems for t in texts)

        return all(map(holds, self.words))
