-- A `key` is a URL's identity, as utils.urls.page_key gives it.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE crawl_queue (
    id INTEGER PRIMARY KEY,  -- the order of discovery
    kind TEXT NOT NULL,      -- page, asset, index, verify or rebuild
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    role TEXT NOT NULL,      -- see utils.records.tasks.Task
    priority INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending' CHECK (
        state IN ('pending', 'processing', 'retry', 'failed', 'done')
    ),
    deferred INTEGER NOT NULL DEFAULT 0,  -- left for a later run
    UNIQUE (key, kind)
);
CREATE INDEX crawl_order ON crawl_queue (priority DESC, depth, id)
WHERE state NOT IN ('failed', 'done') AND deferred = 0;

-- The manuals that the crawl has begun; see storage.db.priorities.
CREATE TABLE manual_turns (
    root TEXT PRIMARY KEY,
    turn INTEGER NOT NULL,
    last_task INTEGER NOT NULL  -- the queue's highest id at that time
) WITHOUT ROWID;
CREATE INDEX manual_turns_in_order ON manual_turns (turn);

-- How many pages each site index names, and the dates that it gives them.
CREATE TABLE listings (
    key TEXT PRIMARY KEY,
    pages INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE listed_dates (
    key TEXT NOT NULL,
    listing TEXT NOT NULL,
    date TEXT NOT NULL,
    PRIMARY KEY (key, listing)
) WITHOUT ROWID;
CREATE INDEX listed_dates_by_listing ON listed_dates (listing);

-- The manuals that a quick update only samples; see storage.update.quick.
CREATE TABLE quick_checks (
    root TEXT PRIMARY KEY,
    content TEXT NOT NULL,  -- digests of what its probes said before
    stamps TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE quick_tasks (
    root TEXT NOT NULL,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_witness INTEGER NOT NULL,  -- it is a probe, and so is asked for
    PRIMARY KEY (root, key, kind)
) WITHOUT ROWID;

CREATE TABLE discovery_sources (
    key TEXT NOT NULL,
    source TEXT NOT NULL,
    found_on TEXT NOT NULL,  -- the first URL to name it in this way
    PRIMARY KEY (key, source)
) WITHOUT ROWID;

-- Why a queued URL gave no file, or not all of one.
CREATE TABLE failures (
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    cause TEXT NOT NULL,  -- see utils.records.tasks.Cause
    message TEXT NOT NULL,
    PRIMARY KEY (key, kind)
) WITHOUT ROWID;

CREATE TABLE validators (
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    etag TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (key, kind)
) WITHOUT ROWID;

-- Kept pages and site indexes. The bytes are in source_bodies.
CREATE TABLE sources (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    content_type TEXT NOT NULL,
    reader TEXT NOT NULL,  -- empty for HTML
    script_group TEXT NOT NULL,
    is_rendered INTEGER NOT NULL,
    gaps TEXT NOT NULL,    -- what it was rendered without, one URL a line
    navigation BLOB        -- a digest in navigations
) WITHOUT ROWID;
CREATE INDEX sources_by_group ON sources (script_group)
WHERE script_group != '';

CREATE TABLE source_bodies (  -- zlib
    key TEXT PRIMARY KEY,
    fetched BLOB NOT NULL,
    rendered BLOB
);

-- What came for a page that has no kept source, and was judged to be no page.
CREATE TABLE refused_sources (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    content_type TEXT NOT NULL,
    fetched BLOB NOT NULL,  -- zlib, as is the next
    rendered BLOB,
    kind TEXT NOT NULL      -- what its own words made it, such as not_found
);

CREATE TABLE navigations (  -- zlib, MessagePack
    digest BLOB PRIMARY KEY,
    navigation BLOB NOT NULL
);

CREATE TABLE style_sheets (
    url TEXT PRIMARY KEY,    -- as pages name it
    found_at TEXT NOT NULL,  -- after redirects
    content_type TEXT NOT NULL,
    body BLOB                -- zlib; NULL if it could not be had
);

-- The sheets that a page was read with, as JSON from URL to digest.
CREATE TABLE sheet_sets (name BLOB PRIMARY KEY, members TEXT NOT NULL);
CREATE TABLE page_sheets (
    key TEXT PRIMARY KEY,
    name BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE script_groups (
    signature TEXT PRIMARY KEY,
    needs_browser INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE pages (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    path TEXT NOT NULL,  -- under output/
    title TEXT NOT NULL,
    profile TEXT NOT NULL,
    language TEXT NOT NULL,
    lost_text TEXT NOT NULL,
    breadcrumb TEXT NOT NULL DEFAULT '[]'
) WITHOUT ROWID;

CREATE TABLE compiled_pages (  -- zlib, MessagePack
    key TEXT PRIMARY KEY,
    anchors BLOB NOT NULL,
    compiled BLOB NOT NULL
);

-- The manual of each page, as the key of the folder that holds it.
CREATE TABLE page_manuals (
    key TEXT PRIMARY KEY,
    root TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX page_manuals_by_root ON page_manuals (root);

-- What the pages of each manual have in common: see storage.db.templates.
CREATE TABLE templates (
    manual TEXT PRIMARY KEY,
    template BLOB NOT NULL,  -- zlib, MessagePack
    sample BLOB NOT NULL     -- MessagePack
);

-- How each kept page was last read, which tells when to read it again.
CREATE TABLE conversions (
    key TEXT PRIMARY KEY,
    manual TEXT NOT NULL,
    rank INTEGER,                 -- the lowest are sampled; NULL for never
    version INTEGER NOT NULL,     -- a fingerprint of the source
    is_drawn INTEGER NOT NULL,    -- the content is the rendering's
    has_profile INTEGER NOT NULL,
    settings INTEGER NOT NULL,    -- a fingerprint of the page's settings
    layout INTEGER NOT NULL,
    extraction INTEGER NOT NULL,  -- 0 if the page must be converted anew
    template_use BLOB NOT NULL    -- MessagePack
);
CREATE INDEX conversions_by_manual ON conversions (manual, rank);

-- Text that was left out, though nothing shows it to be chrome.
CREATE TABLE doubts (
    key TEXT NOT NULL,
    place INTEGER NOT NULL,
    rule TEXT NOT NULL,
    text TEXT NOT NULL,
    setting TEXT NOT NULL,
    PRIMARY KEY (key, place)
) WITHOUT ROWID;

-- What each kept page is known by: see storage.db.fingerprints.
CREATE TABLE likenesses (
    key TEXT PRIMARY KEY,
    gist BLOB NOT NULL,
    likeness BLOB,  -- MessagePack; NULL for an index
    original TEXT,  -- of a copy; empty for a copy of several pages
    page BLOB       -- zlib, MessagePack: a copy, while it is not in pages
);
CREATE INDEX likenesses_by_gist ON likenesses (gist);

-- Answers that may be walls, and the texts that are: see storage.db.suspects.
CREATE TABLE suspect_answers (
    key TEXT PRIMARY KEY,
    text INTEGER NOT NULL,
    page INTEGER,
    first_seen TEXT NOT NULL,
    is_postponed INTEGER NOT NULL  -- it is asked for after the other pages
) WITHOUT ROWID;
CREATE INDEX suspect_answers_by_text ON suspect_answers (text);
CREATE TABLE wall_texts (text INTEGER PRIMARY KEY);

CREATE TABLE asset_types (
    key TEXT PRIMARY KEY,
    media_type TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE assets (
    key TEXT PRIMARY KEY,
    path TEXT NOT NULL,   -- under output/
    digest TEXT NOT NULL  -- names the copy under data/assets/
) WITHOUT ROWID;

CREATE TABLE aliases (
    key TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    fragment TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX aliases_by_target ON aliases (target);

CREATE TABLE page_links (
    page TEXT NOT NULL,
    target TEXT NOT NULL,
    fragments TEXT NOT NULL,  -- one a line
    PRIMARY KEY (page, target)
) WITHOUT ROWID;
CREATE INDEX page_links_by_target ON page_links (target);

-- Who holds each name, as a disk that ignores case would see it.
CREATE TABLE path_claims (
    claim TEXT PRIMARY KEY,
    owner TEXT NOT NULL
) WITHOUT ROWID;

-- What we wrote. `previous` still counts as ours, in case a write was cut off.
CREATE TABLE files (
    path TEXT PRIMARY KEY,  -- under the mirror's folder
    digest TEXT NOT NULL,
    previous TEXT NOT NULL
) WITHOUT ROWID;

-- The Markdown that we wrote, as the base of a merge. `earlier` is the text
-- before it, for as long as the write may not have happened.
CREATE TABLE file_texts (  -- zlib
    path TEXT PRIMARY KEY,
    text BLOB NOT NULL,
    earlier BLOB
);

-- Files into which a merge put the user's version as a call-out.
CREATE TABLE call_outs (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- Pages whose path is fixed, and does not come from their URL.
CREATE TABLE page_names (
    key TEXT PRIMARY KEY,
    named_by TEXT NOT NULL  -- title, user, or redirect (a temporary one)
) WITHOUT ROWID;

-- Where a page's file may still lie, with the user's edits.
CREATE TABLE former_paths (
    path TEXT PRIMARY KEY,  -- under output/
    key TEXT NOT NULL
) WITHOUT ROWID;

-- The plan for those files; see storage.naming.file_mover.
CREATE TABLE file_moves (
    path TEXT PRIMARY KEY,  -- under output/, as are all the paths below
    new_path TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE link_edits (
    path TEXT PRIMARY KEY,
    digest TEXT NOT NULL,  -- of the file that was read
    data BLOB NOT NULL     -- the same file with its links changed
);

-- Markdown files that the user made, as of the last run.
CREATE TABLE user_files (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- See storage.db.departed.
CREATE TABLE departed_pages (
    key TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    named_by TEXT NOT NULL,
    title TEXT NOT NULL,
    text BLOB NOT NULL  -- zlib
);
CREATE INDEX departed_pages_by_path ON departed_pages (path);
CREATE TABLE page_arrivals (
    key TEXT PRIMARY KEY,
    update_number INTEGER NOT NULL
) WITHOUT ROWID;

-- The shared records as they last were on disk; see storage.shared.
CREATE TABLE shared_records (name TEXT PRIMARY KEY, record TEXT NOT NULL);

-- Pages that came through git, and have not been fetched since.
CREATE TABLE pulled_pages (
    key TEXT PRIMARY KEY,
    wording TEXT NOT NULL  -- see storage.vault.line_hashes
) WITHOUT ROWID;

-- The properties that say where a page stands, for Obsidian.
CREATE TABLE page_places (
    key TEXT PRIMARY KEY,
    place TEXT NOT NULL  -- JSON
);

CREATE TABLE page_editions (
    key TEXT PRIMARY KEY,
    edition TEXT NOT NULL,
    fetched TEXT NOT NULL  -- when the site last gave or confirmed the page
) WITHOUT ROWID;

-- Compiled like pages, so that their links follow the pages that they name.
CREATE TABLE update_notes (  -- zlib, MessagePack
    path TEXT PRIMARY KEY,  -- under output/
    compiled BLOB NOT NULL
);

CREATE TABLE conflicts (
    path TEXT PRIMARY KEY,
    reason TEXT NOT NULL
) WITHOUT ROWID;

-- The linker's work. With `spreads`, files that link here are affected too.
CREATE TABLE relink (
    key TEXT PRIMARY KEY,
    spreads INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE retired_paths (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- What the update in progress has seen so far.
CREATE TABLE changes (
    key TEXT PRIMARY KEY,
    kind TEXT NOT NULL,    -- page or asset
    change TEXT NOT NULL,  -- added, changed, gone, moved, diverted or folded
    url TEXT NOT NULL,
    old_text TEXT NOT NULL
);

-- Addresses that may not exist. See storage.db.guesses.
CREATE TABLE guesses (
    key TEXT NOT NULL,
    kind TEXT NOT NULL,      -- page or index
    url TEXT NOT NULL,
    origin TEXT NOT NULL,
    found_on TEXT NOT NULL,
    depth INTEGER NOT NULL,
    taken INTEGER NOT NULL,  -- 0 held, 1 queued, 2 proved right
    UNIQUE (key, kind, origin)
);
CREATE INDEX guesses_by_origin ON guesses (origin, taken);
CREATE TABLE guess_origins (
    origin TEXT PRIMARY KEY,
    earned INTEGER NOT NULL  -- tries, less those that it has had
) WITHOUT ROWID;

-- Pages outside the mirrored folders, named by a start page or, with
-- `is_listed`, by their manual's own index or menu.
CREATE TABLE passed_over (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    is_listed INTEGER NOT NULL
) WITHOUT ROWID;
