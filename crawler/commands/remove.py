"""`remove MANUAL`: takes a manual out of the mirror, with no request."""

from crawler.commands.arguments import Arguments
from crawler.commands.plan import make_plan
from storage.copies.folding import fold_copies
from storage.db.meta import Meta
from storage.linker import Linker
from storage.mirror import open_mirror
from storage.naming.namer import Namer
from storage.removal import ManualRemoval
from storage.shared.writing import write_records
from storage.update.dropped_assets import forget_dropped_assets
from utils.errors import Docs2VaultError
from utils.terminal import count, show


def remove(arguments: Arguments) -> int:
    text = " ".join(arguments.operands)
    with open_mirror(arguments.dir, writable=True) as mirror:
        if mirror.db.get_meta(Meta.UPDATING):
            raise Docs2VaultError(
                "An update is under way. Finish it with `update`, and then "
                "remove the manual."
            )
        urls = make_plan(arguments, mirror.db).scope
        manuals = mirror.manuals.matching([text])
        # Once a page is removed, its file can no longer be looked for.
        Namer(mirror).follow_moved_files()
        with mirror.db.transaction():
            paths = ManualRemoval(mirror).remove(manuals)
        # A page that was left out as a copy of a removed one is needed now.
        fold_copies(
            mirror,
            lambda url: True,
            lambda url: urls.settings_for(url).always_save,
        )
        Linker(mirror).link()
        forget_dropped_assets(mirror, all_unused=True)
        write_records(mirror)
        lines = [f"Removed {each.name} ({each.url})" for each in manuals]
        kept = [path for path in paths if (mirror.output / path).exists()]
        lines.append(
            f"{count(len(paths) - len(kept), 'page')} moved to "
            f"{mirror.data / 'removed'}."
        )
        if kept:
            lines.append("These pages stay, because you annotated them:")
            lines += [f"  {mirror.output / path}" for path in kept]
        lines.append(
            "Later updates leave out what was removed. To bring it back, "
            f'run with --only "{text}".'
        )
        problems = mirror.writer.problems()
    show("\n".join([*lines, *problems]))
    return int(bool(problems))
