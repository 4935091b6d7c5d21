"""Where an export writes, and the pages that it finds there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from storage.exports.result import ExportResult
from storage.mirror import Mirror
from storage.navigation import Node, PageInfo, SiteTree
from storage.vault.parser import read_text

Content = str | Iterable[bytes]


@dataclass(frozen=True)
class Project:
    """`write` takes paths under `root`. `docs` is the folder of the pages
    there, with its slash. Unless `is_separate`, that is the vault itself."""

    mirror: Mirror
    root: Path
    docs: str
    tree: SiteTree
    write: Callable[[str, Content], None]
    is_separate: bool = False

    def text(self, page: PageInfo) -> str:
        file = self.root / self.docs / page.path
        # The export ends by naming the files that it could not write.
        is_lacking = str(file) in self.mirror.writer.unwritten
        return "" if is_lacking and not file.is_file() else read_text(file)

    def texts(self) -> Iterator[str]:
        return map(self.text, self.tree.pages())


def around_the_vault(mirror: Mirror, result: ExportResult) -> Project:
    """Its navigation lacks the pages that the user has deleted."""

    def present(nodes: list[Node]) -> list[Node]:
        kept = []
        for node in nodes:
            page = node.page
            if page and not (mirror.output / page.path).is_file():
                result.left_out.append(f"output/{page.path}")
                page = None
            if (children := present(node.children)) or page:
                kept.append(Node(node.title, page, children))
        return kept

    def write(path: str, data: Content) -> None:
        content = data.encode() if isinstance(data, str) else data
        if mirror.writer.write(path, content):
            result.written.append(path)
        elif path not in mirror.writer.unwritten:
            ours = mirror.writer.conflict_path(path)
            result.kept[path] = ours if ours.exists() else None

    tree = SiteTree(present(mirror.tree().roots), mirror.language)
    return Project(mirror, mirror.root, "output/", tree, write)
