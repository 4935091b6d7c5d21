"""`export FORMAT`: writes the mirror as a project for another tool."""

from contextlib import ExitStack

from crawler.commands.arguments import Arguments
from storage.db.meta import Meta
from storage.exports.export import write_export
from storage.exports.portable import portable_pages
from storage.exports.project import Project
from storage.mirror import open_mirror
from utils.errors import Docs2VaultError
from utils.terminal import show


def export(arguments: Arguments) -> int:
    problems = []
    with ExitStack() as stack:
        mirror = stack.enter_context(open_mirror(arguments.dir, writable=True))
        mirror.writer.force = arguments.force
        stack.enter_context(mirror.db.rolled_back_transaction())
        project = Project(
            mirror,
            arguments.operands[0],
            to=arguments.to,
            only=arguments.only,
            with_notes=arguments.with_notes,
            chunk_size=arguments.chunk_size,
        )
        # Pages of an earlier release lack their copyright line.
        is_stale = mirror.db.get_meta(Meta.PAGES_ARE_STALE)
        if mirror.flavor != "portable" or is_stale:
            # Imported late: no other export needs the converter.
            from crawler.commands.reconversion import make_portable

            pages = stack.enter_context(portable_pages(mirror))
            problems = make_portable(arguments, mirror, pages)
        lines = [*write_export(project), *mirror.writer.notes()]
    show("\n".join(lines))
    if problems := problems + mirror.writer.problems():
        raise Docs2VaultError("\n".join(problems))
    return 0
