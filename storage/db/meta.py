"""What a mirror remembers between runs."""

from enum import StrEnum


class Meta(StrEnum):
    """The keys of the `meta` table. They are part of the stored format."""

    # The start URLs that the command line gave, and those of the last run.
    URLS = "urls"
    START_URLS = "start_urls"
    # Those that turned out to be folders, though they had no final slash.
    START_FOLDERS = "start_folders"
    USES_CONFIG_SITES = "uses_config_sites"
    # The path of each source on disk, by the host that it is mirrored under.
    DISK_SOURCES = "disk_sources"

    # The texts that --only gave, and the manuals that they were held against.
    ONLY = "only"
    CHOICE = "choice"
    # The patterns in the config that have matched a URL.
    USED_PATTERNS = "used_patterns"
    # The manuals that `remove` took out.
    REMOVED = "removed_manuals"
    # The pages of each manual of a portal, as far as its front page tells.
    MANUAL_SIZES = "manual_sizes"
    # And their titles, for those of which the mirror has no page yet.
    MANUAL_TITLES = "manual_titles"

    # The settings without their secrets, and the file that they came from.
    CONFIG = "config"
    CONFIG_PATH = "config_path"
    CONFIG_WAS_CHOSEN = "config_was_chosen"
    FINGERPRINT = "recipe"
    FLAVOR = "flavor"
    CONFIG_FLAVOR = "config_flavor"

    # What --names and --merge last said.
    NAMES = "names"
    MERGE = "merge"
    # The files that format 1 wrote have been given their merge bases.
    HAS_BASES = "has_bases"

    # An earlier release converted the pages, and they were not read again yet.
    PAGES_ARE_STALE = "pages_are_stale"

    # Pages came or went since the templates were last checked against them.
    TEMPLATES_NEED_REVIEW = "templates_need_review"
    # The plugins and the scope with which the kept source was last read.
    READ_WITH = "read_with"

    # Whether an update is under way, and the changes of one not yet reported.
    UPDATING = "updating"
    CONCLUDED = "concluded"
    QUICK_UPDATES = "quick_updates"
    # The name of its note and its backups, and the vault as it was before.
    UPDATE_NAME = "update_name"
    EDITIONS_BEFORE = "editions_before"
    DEAD_LINKS_BEFORE = "dead_links_before"

    # The state of the shared records on disk when they were last read.
    RECORDS_SIGNATURE = "records_signature"
    # The mirror began as a clone. Pulled pages still wait to be fetched.
    IS_CLONE = "is_clone"
    IS_BEHIND = "is_behind"
    # The shared settings, and what this machine's config last gave for them.
    SHARED_SETTINGS = "shared_settings"
    OWN_SETTINGS = "own_settings"
    # The start URLs that were typed on this machine, once any were pulled.
    OWN_URLS = "own_urls"
