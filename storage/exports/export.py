"""Writes an export: the pages and assets, and then its format's own files.

The pages are made from the database. Without `--with-notes` no file of the
vault is read, so no note can get out.
"""

from collections.abc import Iterator
from datetime import datetime
from html import escape
from importlib import import_module
from urllib.parse import urlsplit

from storage.db.meta import Meta
from storage.exports.notes.team_notes import TeamNotes
from storage.exports.project import Project
from storage.linker import Linker
from storage.navigation import PageInfo
from storage.vault.own_contents import without_own_contents
from utils.files import read_chunks
from utils.labels import label


def write_export(project: Project) -> list[str]:
    """Gives the lines to show. The catalog must hold portable pages by now."""
    project.folder.begin()
    _write_pages(project)
    warnings = list(_write_assets(project))
    if project.notes:
        _write_own_files(project, project.notes)
        warnings += dict.fromkeys(project.notes.warnings)
    next_step = import_module(f"{__package__}.{project.name}").export(project)
    return [*warnings, *project.folder.finish(), next_step]


def _write_pages(project: Project) -> None:
    mirror, catalog = project.mirror, project.mirror.catalog
    # The names in the vault may be the user's own.
    for page in mirror.pages():
        if (path := catalog.url_path(page.key)) != page.path:
            catalog.move_page(page.key, path)
    tree, notes = project.tree, project.notes
    manuals = mirror.manuals.by_page()
    # A site with a single manual opens at that manual's front page.
    is_single = len(tree.roots) == len(set(manuals.values())) == 1
    if home := tree.roots[0].page if project.is_site and is_single else None:
        catalog.move_page(home.key, "index.md")
        home.path = "index.md"
    if notes:
        notes.prepare(project.language)
    linker = Linker(mirror)

    def write(page: PageInfo, path: str) -> None:
        text, footer = linker.page_text(page.key), ""
        if project.is_site:
            text = without_own_contents(text)
            footer = _footer(project, page, manuals[page.key].edition)
        if notes:
            text = notes.add_to(page.key, path, text)
        project.write(project.docs + path, text + footer)

    for page in tree.pages():
        write(page, page.path)
    if home:
        # Links from elsewhere may lead to the page's usual address.
        catalog.move_page(home.key, path := catalog.url_path(home.key))
        write(home, path)
    else:
        menu = tree.files("portable")["index.md"]
        menu = notes.add_to("", "index.md", menu) if notes else menu
        project.write(project.docs + "index.md", menu)


def _write_own_files(project: Project, notes: TeamNotes) -> None:
    """The user's pages get the last section of the navigation."""
    if notes.pages:
        roots = project.tree.roots
        siblings = roots[0].children if len(roots) == 1 else roots
        siblings.append(notes.section())
    for page, text in notes.own_pages():
        project.write(project.docs + page.path, text)
    for path, file in notes.attachments.items():
        project.write(project.docs + path, read_chunks(file))


def _write_assets(project: Project) -> Iterator[str]:
    """Yields a warning for each asset that the mirror has lost."""
    mirror = project.mirror
    query = "SELECT key, path, digest FROM assets"
    for key, path, digest in mirror.db.rows(query).fetchall():
        if not mirror.catalog.is_linked(key):
            continue
        if (kept := mirror.assets.path_of(digest)).exists():
            chunks = read_chunks(kept)
            project.folder.write_known(project.docs + path, digest, chunks)
        else:
            yield (
                f"{path} was left out, because {kept} is missing. To "
                "fetch it again, run `rebuild` and then the crawl."
            )


def _footer(project: Project, page: PageInfo, edition: str) -> str:
    """It is HTML, which every site generator passes on as it is."""
    mirror, language = project.mirror, project.language
    facts = []
    # The address of a source on disk leads nowhere.
    on_disk = mirror.db.get_meta(Meta.DISK_SOURCES, {})
    if urlsplit(page.url).hostname not in on_disk:
        words = label("Original page", language)
        facts.append(f'<a href="{escape(page.url)}">{words}</a>')
    if edition:
        facts.append(escape(label("Edition: {name}", language, name=edition)))
    if fetched := mirror.db.get("page_editions", "fetched", key=page.key):
        day = datetime.fromisoformat(fetched).astimezone().date()
        facts.append(label("Copied on {day}", language, day=day))
    notice = " ".join(mirror.compiled(page.key).copyright.split())
    text = "<br>".join(filter(None, (" · ".join(facts), escape(notice))))
    return text and f'\n<footer class="original">{text}</footer>\n'
