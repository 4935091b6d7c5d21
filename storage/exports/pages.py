"""The pages and assets of a separate project, made from the database.

No file of the vault is read, so none of the user's notes can get out.
"""

from html import escape
from urllib.parse import urlsplit

from storage.db.meta import Meta
from storage.exports.folder import ExportFolder
from storage.exports.project import Project
from storage.exports.result import ExportResult
from storage.linker import Linker
from storage.mirror import Mirror
from storage.navigation import PageInfo, SiteTree
from storage.vault.own_contents import without_own_contents
from utils.files import read_chunks


def separate_project(
    mirror: Mirror, folder: ExportFolder, result: ExportResult, is_site: bool
) -> Project:
    docs = "docs/" if is_site else ""
    with mirror.db.rolled_back_transaction():
        # The names in the vault may be the user's own.
        for page in mirror.pages():
            if (path := mirror.catalog.url_path(page.key)) != page.path:
                mirror.catalog.move_page(page.key, path)
        tree = _write_pages(mirror, folder, docs, is_site)
    _write_assets(mirror, folder, docs, result)
    return Project(mirror, folder.root, docs, tree, folder.write, True)


def _write_pages(
    mirror: Mirror, folder: ExportFolder, docs: str, is_site: bool
) -> SiteTree:
    tree, linker = mirror.tree(), Linker(mirror)
    folder.write(f"{docs}index.md", tree.files("portable")["index.md"])
    for page in tree.pages():
        text = linker.page_text(page.key)
        if is_site:
            text = without_own_contents(text) + _footer(mirror, page)
        folder.write(docs + page.path, text)
    return tree


def _write_assets(
    mirror: Mirror, folder: ExportFolder, docs: str, result: ExportResult
) -> None:
    for key, path, digest in mirror.db.rows("SELECT * FROM assets").fetchall():
        if next(mirror.catalog.incoming(key), None) is None:
            continue
        if (kept := mirror.assets.path_of(digest)).exists():
            folder.write_known(docs + path, digest, read_chunks(kept))
        else:
            result.notes.append(
                f"Left out {path}, as {kept} is missing; "
                "`rebuild` and another run fetch it again."
            )


def _footer(mirror: Mirror, page: PageInfo) -> str:
    """In HTML, which every site generator passes on as it is."""
    notice = " ".join(mirror.compiled(page.key).copyright.split())
    lines = [escape(notice)] if notice else []
    # The address of a source on disk leads nowhere.
    on_disk = mirror.db.get_meta(Meta.DISK_SOURCES, {})
    if urlsplit(page.url).hostname not in on_disk:
        url = escape(page.url)
        lines.insert(0, f'<a href="{url}">{url}</a>')
    if not lines:
        return ""
    return f'\n<footer class="original">{"<br>".join(lines)}</footer>\n'
