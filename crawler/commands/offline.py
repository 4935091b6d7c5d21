"""`status` and `check`, which need nothing but the mirror."""

from collections.abc import Callable

from crawler.commands.arguments import Arguments
from storage.mirror import open_mirror
from storage.status import Status
from utils.terminal import show


def status(arguments: Arguments) -> int:
    with open_mirror(arguments.dir, writable=False) as mirror:
        show("\n".join(Status(mirror).details(lists_all=arguments.all)))
    return 0


def check(arguments: Arguments) -> int:
    from storage.check import check as check_vault

    with open_mirror(arguments.dir, writable=False) as mirror:
        report = check_vault(mirror)
    show(report.to_json() if arguments.json else "\n".join(report.lines()))
    return int(bool(report.faults))


BY_NAME: dict[str, Callable[[Arguments], int]] = {
    "status": status,
    "check": check,
}
