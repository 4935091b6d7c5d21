"""Gathers a line's runs, treating white space as a reader expects.

White space collapses as in a browser and moves outside of emphasis, code and
links. A source newline inside Japanese or Chinese text leaves nothing.
"""

import re

from extractor.markdown.model import CODE, Marks, Run

_SPACE = " \t\n\r\f\xa0\u2028\u2029\x85"
_STOPS = "\u3001-\u303f\uff01\uff08\uff09\uff0c\uff0e\uff1a\uff1b\uff1f"
_WIDE = (
    "\u2e80-\u30ff\u3190-\u9fff\uf900-\ufaff\uff00-\uff9f"
    "\U00020000-\U0003ffff"
)
_JOINS = re.compile(f"[{_WIDE}]{{2}}|[{_STOPS}].|.[{_STOPS}]")
_UNTIDY = re.compile(f"[{_SPACE[1:]}\u200b\xad\ufeff]|  ")
_GAP = re.compile(f"[{_SPACE}]+")
# Generators spell the spaces that matter in code as no-break spaces.
_CODE_GAP = re.compile("[" + _SPACE.replace("\xa0", "") + "]+")
# A space looks the same with these, so a phrase need not be cut at it.
_STRESS = frozenset(("strong", "em"))
_INVISIBLE = re.compile("[\u200b\xad\ufeff]")


class LineBuilder:
    """Collects the runs of one line.

    `names` are anchors that wait for the next visible run, on any line.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.runs: list[Run] = []
        self._pieces: list[str] = []
        self._gap: list[str] = []
        self._gap_marks: Marks = ()
        self._group = 0

    def add_text(self, text: str, marks: Marks) -> None:
        if not text.isascii():
            text = _INVISIBLE.sub("", text)
        rest = text.lstrip(_SPACE)
        if self.runs and len(rest) < len(text):
            self._add_gap(text[: len(text) - len(rest)], marks)
        if not rest:
            return
        words = rest.rstrip(_SPACE)
        after = rest[len(words) :]
        if _UNTIDY.search(words):
            words = _collapse(words, marks)
        self.add(Run(words, marks))
        if after:
            self._add_gap(after, marks)

    def add(self, run: Run) -> None:
        if self._gap:
            self._close_gap(run)
        runs = self.runs
        if not self.names:
            self._append(run)
        elif runs and self._cannot_split(run):
            runs[self._group].names += self.take_names()
            self._append(run)
        else:
            run.names = self.take_names()
            self._start(run)

    def add_break(self) -> None:
        self._gap.clear()
        if self.runs:
            self._start(Run("", (), "break"))

    def take_names(self) -> tuple[str, ...]:
        names = tuple(self.names)
        self.names.clear()
        return names

    def take(self) -> list[Run]:
        """Return the finished line, and start an empty one."""
        self._seal()
        runs, self.runs, self._gap = self.runs, [], []
        while runs and (
            runs[-1].kind == "break"
            or (runs[-1].kind == "text" and runs[-1].text.isspace())
        ):
            self.names[:0] = runs.pop().names
        return runs

    def _add_gap(self, gap: str, marks: Marks) -> None:
        if self._gap:
            marks = _shared(marks, self._gap_marks)
        self._gap_marks = marks
        self._gap.append(gap)

    def _close_gap(self, run: Run) -> None:
        gap, self._gap = "".join(self._gap), []
        last = self.runs[-1]
        if last.kind == "break":
            return
        marks = self._gap_marks
        # Two links or labels on lines of their own are not one sentence.
        apart = len(last.marks) > len(marks) < len(run.marks)
        if (
            "\n" in gap
            and not apart
            and last.kind == run.kind == "text"
            and _JOINS.match(self._pieces[-1][-1] + run.text[0])
        ):
            return
        if last.marks == run.marks and _STRESS.issuperset(run.marks):
            marks = run.marks
        elif marks:
            marks = _shared(_shared(marks, last.marks), run.marks)
        is_code = marks[-1:] == (CODE,)
        self._append(Run(_code_spaces(gap) if is_code else " ", marks))

    def _cannot_split(self, run: Run) -> bool:
        """Whether an anchor here would cut through markup or an escape."""
        last = self.runs[-1]
        if run.marks or last.marks:
            return run.marks[:1] == last.marks[:1]
        if last.kind != "text" or run.kind != "text":
            return False
        char = self._pieces[-1][-1]
        return char.isascii() and char != " "

    def _append(self, run: Run) -> None:
        pieces = self._pieces
        if pieces and run.kind == "text" and self.runs[-1].marks == run.marks:
            pieces.append(run.text)
        else:
            self._start(run)

    def _start(self, run: Run) -> None:
        self._seal()
        runs = self.runs
        if not (runs and run.marks and run.marks[:1] == runs[-1].marks[:1]):
            self._group = len(runs)
        runs.append(run)
        if run.kind == "text":
            self._pieces.append(run.text)

    def _seal(self) -> None:
        if len(self._pieces) > 1:
            self.runs[-1].text = "".join(self._pieces)
        self._pieces.clear()


def _shared(one: Marks, other: Marks) -> Marks:
    """The marks with which both begin."""
    while one != other[: len(one)]:
        one = one[:-1]
    return one


def _code_spaces(text: str) -> str:
    return _CODE_GAP.sub(" ", text).replace("\xa0", " ")


def _collapse(words: str, marks: Marks) -> str:
    if words.isascii():
        return " ".join(words.split())
    if marks and marks[-1] == CODE:
        return _code_spaces(words)

    def space(gap: re.Match[str]) -> str:
        around = words[gap.start() - 1] + words[gap.end()]
        return "" if "\n" in gap[0] and _JOINS.match(around) else " "

    return _GAP.sub(space, words)
