"""Finds the config file that a command uses."""

from pathlib import Path

from loguru import logger

from crawler.commands.arguments import Arguments
from storage.db.database import MetadataDB
from storage.db.meta import Meta
from utils.config.loading import ConfigFile, load_config
from utils.config.settings import Config

# Beside main.py in a checkout; an installed copy has none.
_SHIPPED = Path(__file__).resolve().parents[2] / "config.yaml"


def find_config(
    arguments: Arguments, db: MetadataDB
) -> tuple[Config, ConfigFile]:
    if arguments.config:
        return load_config(arguments.config)
    own = arguments.dir / "config.yaml"
    was_chosen = db.get_meta(Meta.CONFIG_WAS_CHOSEN)
    if own.is_file() and not was_chosen and _is_trusted(own, arguments, db):
        return load_config(own)
    if remembered := db.get_meta(Meta.CONFIG_PATH):
        if (arguments.dir / remembered).is_file():
            return load_config(arguments.dir / remembered)
        logger.warning(
            "{} is gone, so the mirror uses its stored copy of the settings, "
            "which has no logins, headers, steps or plugins. Name the file "
            "with --config if it needs them.",
            remembered,
        )
        file = ConfigFile()
        return file.validate(Config, db.get_meta(Meta.CONFIG)), file
    for path in (Path("config.yaml"), _SHIPPED):
        if path.is_file() and _is_trusted(path, arguments, db):
            return load_config(path)
    return Config(), ConfigFile()


def _is_trusted(path: Path, arguments: Arguments, db: MetadataDB) -> bool:
    """A config can load plugins, so one that git may have brought along with
    the vault is used only once the user has named it."""
    path, root = path.resolve(), arguments.dir.resolve()
    remembered = root / db.get_meta(Meta.CONFIG_PATH, "")
    if db.get_meta(Meta.OWN_URLS) is None or path in (_SHIPPED, remembered):
        return True
    folders = (root / "output", root, *root.parents)
    clone = next((f for f in folders if (f / ".git").exists()), root)
    if path.is_relative_to(clone):
        logger.warning(
            "{} is not used, because it may have come with the vault. If you "
            "trust the file, name it once with --config.",
            path,
        )
    return not path.is_relative_to(clone)
