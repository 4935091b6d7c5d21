"""Corrections, and how they are stored: each is an additive rule."""

import re
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from msgspec.structs import replace

from crawler.commands.arguments import Arguments
from crawler.commands.crawl import prepare
from crawler.commands.plan import Plan, make_plan
from crawler.commands.run import MirrorRun
from crawler.review.rule_editor import RuleEditor
from storage.db.meta import Meta
from storage.mirror import Mirror, open_mirror
from utils.config.loading import load_config, parse_config
from utils.config.settings import Rule
from utils.errors import ConfigError, Docs2VaultError
from utils.files import read_bytes, write_atomically
from utils.logs import log_to_files
from utils.records.analysis import ExtractOptions
from utils.urls import split

# Every other kind is a value of `treat_as`.
_SETTINGS = {
    "content": "content_selectors",
    "remove": "remove_selectors",
    "keep": "keep_selectors",
    "keep text": "keep_text",
}
_SET_BY_THE_PLAN = ("flavor", "obey_robots", "download_large_files")
_SHORT_PATTERN = 200
_NEW_FILE = b"# The settings of this mirror. `review` adds its rules here.\n"


class Correction(NamedTuple):
    """What the user says that the matches of a CSS selector are."""

    kind: str
    selector: str

    def as_rule(self, match: str) -> dict[str, Any]:
        rule = {"match": match, "additive": True}
        if self.kind in _SETTINGS:
            return rule | {_SETTINGS[self.kind]: [self.selector]}
        return rule | {"treat_as": {self.selector: self.kind}}

    def applied_to(self, options: ExtractOptions) -> ExtractOptions:
        """The options as they will be once the correction is saved."""
        if self.kind == "remove":
            kept = (s for s in options.keep_selectors if s != self.selector)
            options = replace(options, keep_selectors=tuple(kept))
        name = _SETTINGS.get(self.kind, "treat_as")
        entry = self[::-1] if name == "treat_as" else self.selector
        return replace(options, **{name: (entry, *getattr(options, name))})

    def replaces(self, other: "Correction") -> bool:
        kinds = {self.kind, other.kind}
        return self.selector == other.selector and (
            len(kinds) == 1
            or kinds == {"keep", "remove"}
            or kinds.isdisjoint(_SETTINGS)
        )


def corrections_in(rule: Rule) -> list[Correction]:
    found = []
    for kind, name in _SETTINGS.items():
        found += [Correction(kind, each) for each in getattr(rule, name)]
    return found + [Correction(kind, s) for s, kind in rule.treat_as.items()]


def url_pattern(root: str, own: set[str], keys: Iterable[str]) -> str:
    """A pattern for the `own` pages under a folder, and none of the others.

    Another manual may lie inside the folder, or even share it.
    """
    start = f"^https?://{re.escape(root)}"
    mine = {key.removeprefix(root) for key in own}
    others = {key[len(root) :] for key in keys if key.startswith(root)} - mine
    if not others:
        return start
    # Naming the others is better, as it lets in pages that come later.
    without, only = f"(?!{_either(others, mine)})", _either(mine, others)
    is_short = len(without) <= max(len(only), _SHORT_PATTERN)
    return start + (without if is_short else f"({only})")


def _either(paths: set[str], unwanted: set[str]) -> str:
    """Names each path by its topmost folder without an unwanted path."""
    mixed = {folder for path in unwanted for folder in _folders(path)}
    names = set()
    for path in paths:
        folder = next((f for f in _folders(path) if f not in mixed), "")
        file, *query = re.split("([?#].*)", path)
        index = r"(index\.html)?" * (file[-1:] in ("", "/"))
        exact = f"{re.escape(file)}{index}{re.escape(''.join(query))}$"
        names.add(re.escape(folder) or exact)
    return "|".join(sorted(names))


def _folders(path: str) -> list[str]:
    slashes = re.finditer("/", re.split("[?#]", path)[0])
    return [path[: slash.end()] for slash in slashes]


def config_path(arguments: Arguments, plan: Plan, mirror: Mirror) -> Path:
    """The file that takes the corrections. It may not exist yet."""
    path = plan.file.path
    config = load_config(path)[0] if path else plan.config
    was_chosen = arguments.config or mirror.db.get_meta(Meta.CONFIG_WAS_CHOSEN)
    hosts = {split(url).host for url in plan.urls}
    # The plan sets these itself, so without a file they show nothing.
    ignored = {"sites", *(() if path else _SET_BY_THE_PLAN)}
    # A file that only describes other sites is not this mirror's file.
    is_in_use = config.model_fields_set - ignored or any(
        split(url).host in hosts
        for site in config.sites
        for url in site.start_urls
    )
    if path and (was_chosen or is_in_use):
        return path
    remembered = mirror.db.get_meta(Meta.CONFIG_PATH)
    if not path and remembered and (was_chosen or is_in_use):
        raise Docs2VaultError(
            f"The config file {remembered} is gone, so nothing can be saved. "
            "Start `review` again with --config FILE."
        )
    own = arguments.dir / "config.yaml"
    if own.exists() and not (path and own.samefile(path)):
        raise Docs2VaultError(
            f"{own} may have come with the vault and is not used, so nothing "
            "can be saved. If you trust it, name it with --config."
        )
    return own


def change_rules(
    arguments: Arguments,
    removes: Callable[[Rule], bool],
    added: Sequence[dict[str, Any]],
) -> list[str]:
    """Changes the config file, and converts the pages that this affects.

    It holds the mirror's lock meanwhile, so it fails during a crawl. It
    returns what the user should know about the conversion.
    """
    arguments = arguments._replace(command="rebuild")
    with open_mirror(arguments.dir, writable=True) as mirror:
        path = config_path(arguments, make_plan(arguments, mirror.db), mirror)
        is_shared = mirror.db.get_meta(Meta.OWN_URLS) is not None
        if is_shared and not path.exists():
            # A shared vault uses no config file that it was not given.
            mirror.db.set_meta(Meta.CONFIG_PATH, path.name)
        _edit(path, removes, added)
        plan = prepare(arguments, mirror.db)
        with log_to_files(arguments.dir / "logs", plan.context.bus):
            run = MirrorRun(plan, mirror)
            return run.convert_changed_pages()


def _edit(
    path: Path,
    removes: Callable[[Rule], bool],
    added: Sequence[dict[str, Any]],
) -> None:
    data = read_bytes(path) if path.exists() else _NEW_FILE
    before, file = parse_config(data, path)
    gone = [
        at for at, r in enumerate(before.rules) if r.additive and removes(r)
    ]
    if not (gone or added):
        raise Docs2VaultError(
            f"This correction is not in {path}. If it came with a shared "
            "vault, the person who saved it can undo it."
        )
    rules = [r for at, r in enumerate(before.rules) if at not in gone]
    rules += [file.validate(Rule, rule) for rule in added]
    editor = RuleEditor(data)
    expected = before.model_copy(update={"rules": tuple(rules)}).model_dump()
    is_safe = False
    with suppress(ConfigError, yaml.YAMLError, LookupError):
        for index in reversed(gone):
            editor.remove(index)
        for rule in added:
            editor.append(rule)
        after = parse_config(editor.to_bytes(), path)[0]
        is_safe = after.model_dump() == expected
    if not is_safe:
        raise Docs2VaultError(
            f"{path} was left as it is, because its `rules` cannot be edited "
            "safely. Write them as a plain list, without aliases."
        )
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
    if not mode & stat.S_IWUSR:
        raise Docs2VaultError(f"{path} is read-only, so nothing was saved.")
    write_atomically(path.resolve(), [editor.to_bytes()], mode)
