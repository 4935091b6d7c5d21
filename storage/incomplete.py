"""Whether a mirror looks incomplete, why it may be, and what to do next."""

from collections import Counter
from collections.abc import Iterator

from storage.db.database import MetadataDB
from storage.db.meta import Meta
from storage.db.unreached import UnreachedPages
from storage.mirror import Mirror
from storage.navigation.folders import common_folder
from utils.records.tasks import Cause, TaskKind
from utils.terminal import count
from utils.urls import split

# A mirror that ends with so few pages has probably missed the others.
_FEW_PAGES = 2
_MISSING = (
    "missing on the site",
    "If the page opens in your browser, the site is blocking this tool: try "
    "`login URL`, or set another user_agent. If it does not open, the link "
    "is dead on the site.",
)
_CAUSES = {
    Cause.FAILED: (
        "that could not be fetched",
        "Run again with --retry-failed.",
    ),
    Cause.MISSING: _MISSING,
    Cause.SOFT_404: _MISSING,
    Cause.FORBIDDEN: (
        "forbidden by the site",
        "Sign in with `login URL`, or set another user_agent.",
    ),
    Cause.LOGIN: ("behind a login", "Sign in with `login URL`."),
    Cause.ROBOTS: (
        "forbidden by robots.txt",
        "If the site's owner agrees, set obey_robots: false.",
    ),
    Cause.OUTSIDE: (
        "redirected out of scope",
        "Add the address that it redirects to as a start URL.",
    ),
    Cause.LIMIT: ("over a limit", "Raise the limit that `status` names."),
    Cause.UNREACHABLE: ("on a host that did not answer", "Run again later."),
}


def describe_gaps(mirror: Mirror, pages: int) -> list[str]:
    """Lines for the summary, and none for a mirror that looks whole."""
    unreached = UnreachedPages(mirror.db)
    if mirror.db.get_meta(Meta.DISK_SOURCES):
        return list(_gaps_on_disk(unreached, pages))
    gaps = list(_gaps(unreached, only_listed=True))
    headline = "the site's own index or menu names pages that were not reached"
    has_ended = not mirror.queue.head(1, [TaskKind.PAGE])
    if pages <= _FEW_PAGES and has_ended and not gaps:
        headline = f"it ends with {count(pages, 'page')}"
        gaps = list(_gaps(unreached, only_listed=False))
        gaps = gaps or [_why_no_links(mirror.db)]
    if not gaps:
        return []
    lines = [f"  {gap}" for gap in gaps]
    return [f"The mirror looks incomplete: {headline}.", *lines]


def _gaps_on_disk(unreached: UnreachedPages, pages: int) -> Iterator[str]:
    """Every file is read, so a page can be missing only in the source."""
    missed = unreached.never_fetched(only_listed=pages > _FEW_PAGES)
    if urls := sorted(url for why, url, _ in missed if why == Cause.MISSING):
        yield (
            f"The source links to {count(len(urls), 'page')} that it lacks, "
            f"such as {urls[0][:300]}."
        )
        if pages == 1:
            yield "  To mirror all the pages, name the file's folder."


def _gaps(unreached: UnreachedPages, *, only_listed: bool) -> Iterator[str]:
    missed = sorted(unreached.never_fetched(only_listed=only_listed))
    for cause, number in Counter(row[0] for row in missed).most_common():
        if cause in _CAUSES:
            what, advice = _CAUSES[cause]
            url = next(url[:300] for why, url, _ in missed if why == cause)
            yield f"{count(number, 'page')} {what}, such as {url}. {advice}"
    if urls := unreached.passed_over(only_listed=only_listed):
        origin = split(urls[0]).origin + "/"
        shared = common_folder([u for u in urls if u.startswith(origin)])
        yield (
            f"{count(len(urls), 'page')} outside the start URL's folder, such "
            f"as {urls[0][:300]}. To mirror these too, add a page in "
            f"{shared} as a start URL, or set path_prefixes."
        )
    if urls := unreached.contents_files():
        yield (
            f"{count(len(urls), 'part')} of the table of contents could not "
            f"be read, such as {urls[0][:300]}. Compare SUMMARY.md with the "
            "site's menu, and add what it lacks as start URLs."
        )


def _why_no_links(db: MetadataDB) -> str:
    if db.has("failures", cause=Cause.NO_BROWSER):
        return (
            "The site may draw its menu with scripts, and no browser ran "
            "them. Run again with a browser, and without --render never."
        )
    if url := db.value(
        "SELECT min(url) FROM sources WHERE script_group != ''"
    ):
        return (
            "No page links to more pages. If the menu opens on a click, add "
            "steps under before_capture, and try them with "
            f"`inspect {url[:300]}`."
        )
    return (
        "No page links to more pages. If the manual has more, start from its "
        "table of contents, and check include and exclude."
    )
