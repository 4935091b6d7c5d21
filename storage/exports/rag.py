"""The vault as text for language models and retrieval indexes."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

from msgspec.structs import replace

from storage.db.packing import digest_of
from storage.exports.chunking import join, sections, split
from storage.exports.cutting import estimate_tokens
from storage.exports.notes.team_notes import Note
from storage.exports.project import Project
from storage.navigation import Node, PageInfo, SiteTree
from storage.navigation.nodes import descend
from storage.vault.hrefs import absolute
from storage.vault.outline import SectionPlace, outline
from storage.vault.parser import VaultFile
from storage.vault.plain_text.blocks import Block, plain_blocks
from utils.escaping import encode_path, escape, one_line
from utils.records.compiled import Heading, Reference

# JSON allows these raw, but `str.splitlines` would end a record at them.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def export(project: Project) -> str:
    project.write("llms.txt", _llms_txt(project.tree))
    with TemporaryFile(dir=project.mirror.data) as full:
        project.write("chunks.jsonl", _chunk_lines(project, full))
        full.seek(0)
        project.write("llms-full.txt", full)
    return (
        f"Embed the `text` of each line of {project.root / 'chunks.jsonl'}, "
        "and store it under its `id`."
    )


def _chunk_lines(project: Project, full: IO[bytes]) -> Iterator[bytes]:
    """Each page is read once, and its whole text goes to `full`."""
    mirror, tree, size = project.mirror, project.tree, project.chunk_size
    placed = project.notes.placed if project.notes else {}
    for page in tree.pages():
        blocks = _blocks(project.text(page))
        full.write(_whole_page(page, blocks).encode())
        # No chunk mixes the site's words with the user's.
        site_text, notes = placed.get(page.key, ("", []))
        blocks = _blocks(site_text) if notes else blocks
        headings = mirror.compiled(page.key).headings if page.url else ()
        trail = tree.breadcrumb(page.key)
        for chunk in chain(
            page_chunks(page, trail, blocks, headings, size),
            _note_chunks(page, trail, site_text, notes, size),
        ):
            line = json.dumps(chunk, ensure_ascii=False)
            line = _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", line)
            yield line.encode() + b"\n"


def _blocks(markdown: str) -> list[Block]:
    return plain_blocks(VaultFile(markdown, "portable"))


def _note_chunks(
    page: PageInfo, trail: list[str], text: str, notes: list[Note], size: int
) -> Iterator[dict[str, Any]]:
    lines = text.split("\n")
    for number, note in enumerate(notes):
        above = _blocks("\n".join(lines[: note.line + 1]))
        path = _outline(above)[-1].heading_path
        own = replace(page, key=f"{page.key} note {number}", url="")
        for chunk in page_chunks(own, trail, _blocks(note.markdown), (), size):
            yield chunk | {"heading_path": path}


def page_chunks(
    page: PageInfo,
    breadcrumb: list[str],
    blocks: Sequence[Block],
    headings: Sequence[Heading],
    size: int,
) -> Iterator[dict[str, Any]]:
    blocks = [block for block in blocks if not block.is_contents]
    parts: Counter[tuple[str, ...]] = Counter()
    places = _outline(blocks, headings)
    for place, section in zip(places, sections(blocks), strict=True):
        path = place.heading_path
        url = absolute(Reference(page.url, place.fragment))
        for text in split(section, size):
            identity = json.dumps([page.key, path, parts[path]])
            parts[path] += 1
            yield {
                "id": digest_of(identity.encode())[:24],
                "content_hash": digest_of(text.encode()),
                "title": page.title,
                "breadcrumb": breadcrumb,
                "heading_path": path,
                "source_url": url if page.url else None,
                "path": page.path,
                "tokens": estimate_tokens(text),
                "text": text,
            }


def _outline(
    blocks: list[Block], on_site: Sequence[Heading] = ()
) -> list[SectionPlace]:
    return outline(((b.level, b.parts[0]) for b in blocks if b.level), on_site)


def _whole_page(page: PageInfo, blocks: list[Block]) -> str:
    title = Block("heading", (one_line(page.title),), level=1)
    if blocks and blocks[0].level == 1:
        title, *blocks = blocks
    source = page.url or "the team's own notes"
    return f"{title.text}\nSource: {source}\n\n{join(blocks)}\n\n"


def _llms_txt(tree: SiteTree) -> str:
    """The form of llmstxt.org, with a section for each manual or chapter."""
    pages = list(tree.pages())
    hosts = dict.fromkeys(
        page.key.partition("/")[0] for page in pages if page.url
    )
    lines = [
        f"# {escape(tree.title)}",
        "",
        f"> A Markdown mirror of {len(pages)} pages from "
        f"{escape(', '.join(hosts))}. All their text is in llms-full.txt.",
    ]
    for root in tree.roots:
        loose = [child for child in root.children if not child.children]
        manuals = [child for child in root.children if child.children]
        for section in (Node(root.title, root.page, loose), *manuals):
            links = [
                f"- [{escape(node.title)}]({encode_path(node.page.path)})"
                for _, node in descend([section])
                if node.page
            ]
            if links:
                lines += ["", f"## {escape(section.title)}", "", *links]
    return "\n".join(lines) + "\n"
