"""What an export did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from storage.mirror import Mirror


@dataclass
class ExportResult:
    """Paths are relative to the mirror's folder.

    `kept` maps each file that the user changed to where our version is, or
    to None if that is the very version they started from. `left_out` are
    pages whose files the user deleted.
    """

    next_step: str
    written: list[str] = field(default_factory=list)
    kept: dict[str, Path | None] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def write(
        self, mirror: Mirror, path: str, data: str | Iterable[bytes]
    ) -> None:
        content = data.encode() if isinstance(data, str) else data
        if mirror.writer.write(path, content):
            self.written.append(path)
        else:
            ours = mirror.writer.conflict_path(path)
            self.kept[path] = ours if ours.exists() else None

    def lines(self) -> list[str]:
        lines = [f"Wrote {path}" for path in self.written]
        for path, ours in self.kept.items():
            where = f" The new version is {ours}" if ours else ""
            lines.append(f"Kept your {path}.{where}")
        lines += [
            f"Left out {path}, which is missing; `rebuild` brings it back."
            for path in self.left_out
        ]
        return [*lines, self.next_step]
