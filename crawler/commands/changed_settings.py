"""Which kept pages have to be read again after the settings have changed."""

from crawler.commands.plan import Plan
from crawler.context import RunContext
from storage.db.meta import Meta
from storage.mirror import Mirror


def queue_affected_pages(
    plan: Plan, context: RunContext, mirror: Mirror
) -> None:
    """A wider scope needs the links of every page. Other changes need only
    the pages whose own settings differ."""
    before, now = mirror.db.get_meta(Meta.READ_WITH, {}), plan.read_with
    mirror.templates.set_needs_review(True)
    if before.get("plugins") != now["plugins"]:
        mirror.templates.forget_results()
        mirror.queue.rebuild_all()
    elif before["scope"] != now["scope"] or (
        set(before["excludes"]) - set(now["excludes"])
    ):
        mirror.queue.rebuild_all()
    else:
        mirror.queue.rebuild(
            key
            for key, url, settings in mirror.templates.settings_of_pages()
            if settings != context.settings_fingerprint(url)
        )
