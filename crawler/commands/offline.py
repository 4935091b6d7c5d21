"""`status` and `check`, which need nothing but the mirror."""

from crawler.commands.arguments import Arguments
from storage.authorship import Authorship
from storage.mirror import open_mirror
from storage.status import Status
from utils.terminal import count, show

_EXAMPLES = 12


def status(arguments: Arguments) -> int:
    with open_mirror(arguments.dir, writable=False) as mirror:
        annotated = Authorship(mirror).annotated_pages()
        if arguments.annotated:
            lines = [str(mirror.output / path) for path in annotated]
        else:
            lines = Status(mirror).details(lists_all=arguments.all)
            lines += _annotated_lines(annotated, arguments.all)
    show("\n".join(lines) or "No page is annotated.")
    return 0


def _annotated_lines(paths: list[str], lists_all: bool) -> list[str]:
    shown = [f"  {path}" for path in paths[: None if lists_all else _EXAMPLES]]
    if len(shown) < len(paths):
        shown.append("  ... `status --annotated` lists them all")
    return [f"{count(len(paths), 'annotated page')}:", *shown] if paths else []


def check(arguments: Arguments) -> int:
    from storage.check.report import CheckReport

    with open_mirror(arguments.dir, writable=False) as mirror:
        report = CheckReport(mirror)
    show(report.to_json() if arguments.json else "\n".join(report.lines()))
    return int(bool(report.faults))
