"""Merges the user's changes into the site's new text."""

from collections import defaultdict
from pathlib import Path

from storage.vault.merge.alignment import align, align_with_moves
from storage.vault.merge.line import merge_line, words_of
from storage.vault.merge.sections import Alignment, align_sections
from storage.vault.merge.units import Unit, split
from storage.vault.your_version import (
    call_out,
    removed_section_in,
    removed_section_line,
)

_START = -1


class BodyMerger:
    """Merges the three versions of a body as soon as it is made.

    It walks the site's text. What the user added follows the unit that it
    followed, wherever that is now.

    The result is in `merged`, and `conflicts` counts the call-outs in it.
    """

    def __init__(
        self,
        base: list[Unit],
        mine: list[Unit],
        site: list[Unit],
        folder: Path = Path(),
        language: str = "",
        *,
        in_code: bool = False,
    ) -> None:
        self._base, self._site, self._in_code = base, site, in_code
        texts = list(map(self._words, base))
        self._folder, self._language = folder, language
        site_texts = list(map(self._words, site))
        alignment = (
            Alignment(align_with_moves(texts, site_texts), [], [])
            if in_code
            else align_sections(texts, site_texts)
        )
        self._origins = alignment.origins
        self._surviving = set(self._origins.values())
        self._mine: dict[int, Unit] = {}
        self._added: dict[int, list[Unit]] = defaultdict(list)
        self._after_additions: set[int] = set()
        my_origins, last = align(texts, list(map(self._words, mine))), _START
        for at, unit in enumerate(mine):
            if at in my_origins:
                if self._added[last]:
                    self._after_additions.add(my_origins[at])
                last = my_origins[at]
                self._mine[last] = unit
            else:
                self._added[last].append(unit)
        self.merged: list[Unit] = []
        self.conflicts = 0
        # These wait for the end of the block, so as not to split a table.
        self._notes: list[Unit] = []
        self.overruled: list[Unit] = []
        # Notes whose section is back, by the index of its last unit.
        self._returned: dict[int, list[Unit]] = {}
        self._return_notes(alignment)
        self._label_notes(alignment)
        self._walk()

    def _label_notes(self, alignment: Alignment) -> None:
        """A note whose section is gone must not seem to be about another."""
        for section in alignment.removed:
            if not section.title or section.path == "#":
                continue
            for at in section.span:
                mine = self._mine.pop(at, self._base[at])
                if self._words(mine) != self._words(self._base[at]):
                    self._added[at].insert(0, self._call_out([mine], ""))
            notes = next(filter(None, map(self._added.get, section.span)), [])
            if notes:
                notes[0] = notes[0]._replace(gap=notes[0].gap or 1)
                if not removed_section_in(notes[0].text):
                    line = removed_section_line(section.path, self._language)
                    notes.insert(0, Unit(line, 1))
                    self.conflicts += 1

    def _return_notes(self, alignment: Alignment) -> None:
        ends = {s.path: s.span[-1] for s in alignment.added if s.span}
        for units in self._added.values() if ends else ():
            home, rest = units, list(units)
            units.clear()
            for unit in rest:
                heading = removed_section_in(unit.text)
                if heading in ends:
                    home = self._returned.setdefault(ends[heading], [])
                else:
                    home = units if heading else home
                    home.append(unit)

    def _walk(self) -> None:
        self._follow(_START, _START)
        for at, unit in enumerate(self._site):
            if at in self._origins:
                self._merge_unit(self._origins[at], unit)
                self._follow(self._origins[at], at)
            else:
                self._emit(unit)
                self._notes += self._returned.get(at, [])
        self._flush("")

    def _words(self, unit: Unit) -> str:
        """In code, every space counts."""
        is_code = self._in_code or unit.is_code
        return unit.text if is_code else words_of(unit.text)

    def _both(self, base: Unit, mine: Unit, site: Unit) -> str | None:
        """The text that has the changes of both sides, if there is one."""
        if site.text == base.text:
            return mine.text
        if mine.text in (base.text, site.text):
            return site.text
        if self._in_code or base.is_code or mine.is_code or site.is_code:
            return None
        return merge_line(base.text, mine.text, site.text, self._folder)

    def _merge_unit(self, origin: int, site: Unit) -> None:
        base, mine = self._base[origin], self._mine.get(origin)
        if mine is None:
            if self._words(site) != self._words(base):
                self._emit(site)
                self.overruled.append(Unit(""))
            return
        gap = site.gap if mine.gap == base.gap else mine.gap
        if not gap and origin in self._after_additions:
            # The user's note leads straight into this line.
            self._flush_notes()
        text = self._both(base, mine, site)
        self._emit(Unit(site.text if text is None else text, gap))
        if text is None:
            self._keep_users_version(base, mine, site)

    def _keep_users_version(self, base: Unit, mine: Unit, site: Unit) -> None:
        """In a code block, changes to different lines still go together."""
        if base.is_code and mine.is_code and site.is_code:
            lines = (unit.text.split("\n") for unit in (base, mine, site))
            old, own, new = (list(map(Unit, each)) for each in lines)
            inner = BodyMerger(old, own, new, in_code=True)
            text = "\n".join(unit.text for unit in inner.merged)
            if not inner.overruled and len(split(text)) == 1:
                self.merged[-1] = self.merged[-1]._replace(text=text)
                return
        self.overruled.append(mine)

    def _follow(self, origin: int, at: int) -> None:
        """What the user has after a unit, up to the next that survives."""
        added_by_site = set()
        while (at := at + 1) < len(self._site) and at not in self._origins:
            added_by_site.add(self._site[at].text)
        self._add(self._added[origin], added_by_site, lost_its_line=False)
        while (origin := origin + 1) < len(self._base):
            if origin in self._surviving:
                break
            base, mine = self._base[origin], self._mine.get(origin)
            if mine and self._words(mine) != self._words(base):
                self.overruled.append(mine)
            self._add(self._added[origin], added_by_site, lost_its_line=True)

    def _add(
        self, units: list[Unit], by_site: set[str], *, lost_its_line: bool
    ) -> None:
        if all(unit.text in by_site for unit in units):
            return
        first, *rest = units
        continues = self._in_code or (
            not first.gap
            and not self._notes
            and (not lost_its_line or self._is_next_row(first))
        )
        if not continues:
            self._notes += [first._replace(gap=first.gap or 1), *rest]
            return
        end = next((n for n, u in enumerate(units) if u.gap), len(units))
        self.merged += units[:end]
        self._notes += units[end:]

    def _is_next_row(self, unit: Unit) -> bool:
        return any(
            last.text.split()[0] == unit.text.split()[0]
            for last in self.merged[-1:]
        )

    def _emit(self, unit: Unit) -> None:
        # A block id belongs to the block ahead of it.
        if unit.gap and not unit.text.startswith("^"):
            indent = len(unit.text) - len(unit.text.lstrip(" "))
            self._flush(" " * indent)
        self.merged.append(unit)

    def _flush(self, indent: str) -> None:
        """The indent keeps a call-out inside the list that goes on."""
        if self.overruled and not self._in_code:
            self.merged.append(self._call_out(self.overruled, indent))
            self.conflicts += 1
            self.overruled = []
        self._flush_notes()

    def _call_out(self, units: list[Unit], indent: str) -> Unit:
        texts = [unit.text for unit in units if unit.text]
        # A row or a tag makes no sense without its table.
        as_code = any(text.lstrip()[:1] in "|<" for text in texts)
        return Unit(call_out(texts, as_code, self._language, indent), 1)

    def _flush_notes(self) -> None:
        self.merged += self._notes
        self._notes = []
