"""Gives a page exactly one H1, at its top, and levels that skip none."""

from extractor.markdown.model import (
    Block,
    Footnote,
    HeadingBlock,
    HorizontalRule,
    Paragraph,
    Run,
    descend,
    plain_text,
    runs_in,
)

# How much text may stand ahead of a lesser heading that titles the page.
_LEAD_IN = 200


def arrange(blocks: list[Block], page_title: str) -> list[HeadingBlock]:
    """Changes `blocks` in place, and gives their headings in order."""
    title = _take_title(blocks, page_title)
    blocks[:] = [title, *_without_redundant_rules(blocks)]
    titles = [e for e in descend(blocks) if isinstance(e, HeadingBlock)]
    ranks: list[int] = []
    for each in titles[1:]:
        while ranks and ranks[-1] >= each.rank:
            ranks.pop()
        ranks.append(each.rank)
        each.level = min(len(ranks) + 1, 6)
    return titles


def _take_title(blocks: list[Block], page_title: str) -> HeadingBlock:
    wanted = _comparable(page_title)
    titles = [
        (at, block)
        for at, block in enumerate(blocks)
        if isinstance(block, HeadingBlock)
    ]
    if titles:
        top = min(title.rank for _, title in titles)
        peers = [(at, title) for at, title in titles if title.rank == top]
        at, title = peers[0]
        text = _comparable(plain_text(title.runs))
        is_first = title is titles[0][1]
        leads = sum(len(run.text) for run in runs_in(blocks[:at])) < _LEAD_IN
        if top == 1:
            fits = is_first or leads or text == wanted
        else:
            named = not wanted or text in wanted or wanted in text
            fits = top < 7 and leads and (len(peers) == 1 or named)
        if fits:
            del blocks[at]
            return title
    for at, block in enumerate(blocks[:3]):
        if isinstance(block, Paragraph | HeadingBlock) and wanted:
            runs, text = block.runs, plain_text(block.runs)
            plain = all(r.kind == "text" and not r.is_linked for r in runs)
            if plain and _comparable(text) == wanted:
                del blocks[at]
                names = [name for run in block.runs for name in run.names]
                names += block.names if isinstance(block, HeadingBlock) else ()
                return HeadingBlock([Run(text)], 1, tuple(names))
    return HeadingBlock([Run(" ".join(page_title.split()) or "Untitled")], 1)


def _comparable(text: str) -> str:
    return "".join(text.split()).casefold()


def _without_redundant_rules(blocks: list[Block]) -> list[Block]:
    """Drop horizontal rules beside a heading or at an end of the text."""
    return [
        block
        for at, block in enumerate(blocks)
        if not isinstance(block, HorizontalRule)
        or (
            0 < at < len(blocks) - 1
            and not isinstance(blocks[at - 1], HeadingBlock | HorizontalRule)
            and not isinstance(blocks[at + 1], HeadingBlock | Footnote)
        )
    ]
