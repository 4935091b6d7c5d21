"""Find what is broken in the vault as it is on disk."""

from storage.check.report import CheckReport, Finding, ReportedDoubt
from storage.manual_warnings import ManualPages
from storage.mirror import Mirror

__all__ = ["CheckReport", "Finding", "check"]


def check(mirror: Mirror) -> CheckReport:
    # Imported on demand, so that a crawl loads no Markdown parser.
    from storage.check.files import VaultChecker
    from storage.check.records import dead_on_site, missing_from_crawl

    vault = VaultChecker(mirror)
    faults = [*vault.faults(), *missing_from_crawl(mirror)]
    manuals = ManualPages(mirror)
    return CheckReport(
        files=vault.files_read,
        links=vault.links_read,
        faults=sorted(set(faults)),
        dead_on_site=sorted(set(dead_on_site(mirror))),
        doubts=[
            ReportedDoubt(
                f"output/{path}", doubt.rule, doubt.text, doubt.setting
            )
            for path, doubt in mirror.catalog.doubts.all()
        ],
        warnings=manuals.all_warnings(),
        drops=manuals.all_drops(),
    )
