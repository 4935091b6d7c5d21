"""`--only`: from the user's words to the manuals that are mirrored."""

import difflib
from collections.abc import Sequence
from dataclasses import replace

from loguru import logger

from crawler.commands.plan import Plan
from storage.db.database import MetadataDB
from storage.db.manuals import ManualStore
from storage.db.meta import Meta
from utils.errors import ConfigError, Docs2VaultError
from utils.records.manuals import FoundManual, ManualChoice
from utils.text import folded
from utils.urls import page_key

_NEAREST_SHOWN = 5


def with_chosen_manuals(plan: Plan, db: MetadataDB) -> Plan:
    """The plan, with the manuals that --only chose and `remove` took out.

    --only brings back a removed manual, and so does its start URL. In a mirror
    of all manuals, that must not leave out the others.
    """
    arguments, only = plan.arguments, plan.only
    removed = ManualStore(db).removed()
    given = {page_key(url) for url in plan.urls if url in arguments.operands}
    returning = tuple(
        each
        for each in removed
        if any(map(each.matches, arguments.only))
        or given & {each.root, page_key(each.url)}
    )
    if not (plan.config.only or db.get_meta(Meta.ONLY)) and all(
        any(each.matches(text) for each in returning) for text in only
    ):
        only = ()
    return replace(
        plan,
        only=only,
        choice=_choose(plan, only, db),
        removed=tuple(each for each in removed if each not in returning),
        returning=returning,
    )


def _choose(
    plan: Plan, only: Sequence[str], db: MetadataDB
) -> ManualChoice | None:
    """The portal is read again for new texts or sites, and for an update."""
    texts = tuple(dict.fromkeys([*plan.config.only, *only]))
    if not texts:
        return None
    old = ManualStore(db).choice() or ManualChoice((), ())
    manuals = list(old.manuals)
    new = [text for text in texts if text not in old.texts]
    has_new_sites = db.get_meta(Meta.START_URLS) != list(plan.scope.start_urls)
    command = plan.arguments.command
    if command != "rebuild" and (new or has_new_sites or command == "update"):
        from crawler.commands.find_manuals import explore

        try:
            found = explore(plan.context, manuals).manuals
            if not has_new_sites:
                _reject_block_page(found, manuals)
        except Docs2VaultError:
            # The update itself says what is wrong with the site.
            if new or has_new_sites:
                raise
        else:
            manuals = list({m.root: m for m in (*manuals, *found)}.values())
    for text in texts:
        if not any(each.matches(text) for each in manuals):
            if text in new:
                raise ConfigError(no_match(text, manuals))
            logger.warning("No manual matches {!r} any more.", text)
    return ManualChoice(texts, manuals)


def _reject_block_page(
    found: Sequence[FoundManual], known: Sequence[FoundManual]
) -> None:
    """A block page in place of the portal looks like a single manual."""
    roots = [each.root for each in known]
    if len(known) > len(found) == 1 and found[0].root not in roots:
        raise Docs2VaultError(
            f"{found[0].url} no longer links to any of its manuals. Its "
            f"title is {found[0].title!r}, so it may be a block page. Open it "
            "in a browser to check, and run again."
        )


def no_match(text: str, manuals: Sequence[FoundManual]) -> str:
    wanted = folded(text)

    def nearness(manual: FoundManual) -> tuple[int, float]:
        matchers = [
            difflib.SequenceMatcher(None, wanted, folded(name))
            for name in (manual.title, manual.root.split("/")[-2])
        ]
        # By runs of characters, since the text is a part of a title.
        return max(
            (sum(b.size**2 for b in m.get_matching_blocks()), m.ratio())
            for m in matchers
        )

    nearest = sorted(manuals, key=nearness, reverse=True)[:_NEAREST_SHOWN]
    lines = "".join(f"  {each.title}  {each.url}\n" for each in nearest)
    return (
        f"No manual has {text!r} in its title or address. The nearest:\n"
        f"{lines}`list` shows them all."
    )
