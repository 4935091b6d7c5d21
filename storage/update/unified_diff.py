"""A unified diff, in time that grows in step with the length of the texts."""

from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from storage.vault.merge.alignment import same_pieces


class _LineMatcher(SequenceMatcher[str]):
    """Groups changes as difflib does, but finds equal lines more quickly."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._runs = list(_runs(old, new))

    def get_matching_blocks(self) -> list[Match]:
        return self._runs


def unified_diff(old_text: str, new_text: str) -> str:
    """Empty for equal texts."""
    old, new = old_text.split("\n"), new_text.split("\n")
    lines = []
    for group in _LineMatcher(old, new).get_grouped_opcodes():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        lines.append(f"@@ -{a + 1},{a_end - a} +{b + 1},{b_end - b} @@")
        for tag, a, a_end, b, b_end in group:
            mark = " " if tag == "equal" else "-"
            lines += [mark + line for line in old[a:a_end]]
            if tag != "equal":
                lines += ["+" + line for line in new[b:b_end]]
    return "\n".join(["--- before", "+++ after", *lines]) if lines else ""


def _runs(old: list[str], new: list[str]) -> Iterator[Match]:
    run = Match(0, 0, 0)
    for b, a in same_pieces(old, new).items():
        if (a, b) == (run.a + run.size, run.b + run.size):
            run = run._replace(size=run.size + 1)
        else:
            yield run
            run = Match(a, b, 1)
    yield from (run, Match(len(old), len(new), 0))
