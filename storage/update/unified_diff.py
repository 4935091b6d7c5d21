"""A unified diff, in time that grows in step with the length of the texts."""

from collections.abc import Sequence
from difflib import Match, SequenceMatcher

from storage.vault.merge.alignment import same_pieces


class _LineMatcher(SequenceMatcher[str]):
    """Groups changes as difflib does, but finds equal lines more quickly."""

    a: Sequence[str]
    b: Sequence[str]

    def get_matching_blocks(self) -> list[Match]:
        runs = [Match(0, 0, 0)]
        for b, a in same_pieces(self.a, self.b).items():
            last = runs[-1]
            if (a, b) == (last.a + last.size, last.b + last.size):
                runs[-1] = last._replace(size=last.size + 1)
            else:
                runs.append(Match(a, b, 1))
        return [*runs, Match(len(self.a), len(self.b), 0)]


def unified_diff(old_text: str, new_text: str) -> str:
    """Empty for equal texts."""
    old, new = old_text.split("\n"), new_text.split("\n")
    lines = []
    for group in _LineMatcher(None, old, new).get_grouped_opcodes():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        lines.append(f"@@ -{a + 1},{a_end - a} +{b + 1},{b_end - b} @@")
        for tag, a, a_end, b, b_end in group:
            mark = " " if tag == "equal" else "-"
            lines += [mark + line for line in old[a:a_end]]
            if tag != "equal":
                lines += ["+" + line for line in new[b:b_end]]
    return "\n".join(["--- before", "+++ after", *lines]) if lines else ""
