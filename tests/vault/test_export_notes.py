"""`export --with-notes`, from both flavours."""

import json
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pytest

from tests.support.cli import Vault
from tests.support.server import page, serving
from tests.vault.sites import built, files

ROUTES = {
    "/": page("Pump", '<p>Start with <a href="setup.html">the setup</a>.'),
    "/setup.html": page(
        "Setup",
        "<p>Use port 443 for the pump.</p><ol><li>Open the lid.</li>"
        "<li>Fill the tank.</li></ol><h2>Limits (hard)</h2><table><tr>"
        "<th>Name<th>Value<tr><td>Depth<td>3<tr><td>Width<td>4</table>"
        "<pre>run --fast\nstop</pre><p>That is all.</p><table><tr>"
        "<td>Cell<td><pre>one\ntwo</pre></table>",
    ),
}
EDITS = {
    "Use port 443 for the pump.": "Use port 8443 for the pump.",
    "the lid.\n": "the lid.\n    Ask [[Our rules#Keys|Kim]] first.\n",
    "Fill the tank.": "Fill the tank. %%SECRET%%",
    "| Width": "| Height | 9 |\n| Width",
    "</table>\n": "</table>\n\nAfter it.\n",
    "That is all.": "That is all.\n\n## Ours\n\nSee ![[plan 1.png|200]] "
    "and [[Nowhere]]. %%SECRET%%\n\n```\n[[kept]] %%kept%%\n```",
}
RULES = (
    "---\nowner: SECRET\n---\nMind:\n- [[{setup}#Limits (hard)]]\n"
    "- ==this== ^own\n\n## Keys\n\n[Back](#^own) [[outside.txt]]\n"
)


@pytest.fixture(scope="module", params=[(), ("--obsidian",)])
def annotated(request, tmp_path_factory):
    vault = Vault(tmp_path_factory.mktemp("notes") / "mirror")
    with serving(routes=ROUTES) as site:
        vault.run(site.url, "--render", "never", *request.param)
    (setup,) = vault.output.rglob("[Ss]etup.md")
    text = setup.read_text("utf-8")
    for old, new in EDITS.items():
        assert old in text
        text = text.replace(old, new)
    setup.write_text(text, "utf-8-sig", newline="\r\n")
    (vault.output / "Team").mkdir()
    rules = RULES.format(setup=setup.stem)
    (vault.output / "Team/Our rules.md").write_text(rules, "utf-8")
    (vault.output / "Team/plan 1.png").write_bytes(b"picture")
    (vault.output / "Team/unused.png").write_bytes(b"SECRET")
    (vault.output / "old.md").write_text("SECRET メモ", "cp932")
    (vault.root / "outside.txt").write_text("SECRET")
    return vault


def article(file):
    parser = lxml.html.HTMLParser(encoding="utf-8")
    return lxml.html.parse(file, parser).find(".//article")


def text_at(file, href, site):
    """The words that a link lands on."""
    url = urlsplit(urljoin("/" + file.relative_to(site).as_posix(), href))
    target = article(site / unquote(url.path)[1:])
    following = "//*[@id=$id]/following::text()[normalize-space()]"
    return target.xpath(following, id=url.fragment)[0]


def test_the_site_has_each_note_in_a_box_and_the_manual_whole(annotated):
    site = built(annotated, "--with-notes")
    (setup,) = site.glob("markdown/*/setup.html")
    (rules,) = site.glob("markdown/team-notes/Team/*.html")
    content = article(setup)
    boxes = content.find_class("team-note")
    assert [" ".join(box.text_content().split()) for box in boxes] == [
        "Team note Use port 8443 for the pump.",
        "Team note Ask Kim first.",
        "Team note Name Value Height 9",
        "Team note Ours See and Nowhere. [[kept]] %%kept%%",
        "Team note After it.",
    ]
    assert not content.xpath(".//td//*[contains(@class, 'team-note')]")
    assert "Open the lid." in boxes[1].getparent().text_content()
    assert text_at(setup, boxes[1].find(".//a").get("href"), site) == "Keys"
    picture = setup.parent / unquote(boxes[3].find(".//img").get("src"))
    assert picture.read_bytes() == b"picture"
    for box in boxes:
        box.drop_tree()
    assert "Use port 443" in content.text_content()
    assert len(content.xpath(".//ol/li")) == len(content.xpath(".//ol")) + 1

    own = article(rules)
    assert "not part of the manual" in own.text_content()
    links = own.xpath(".//a[contains(@href, '#line')]/@href")
    assert text_at(rules, links[0], site) == "Limits (hard)"
    assert own.xpath("string(.//li/mark)") == "this"
    assert len(links) == 2
    assert not any(b"SECRET" in x for x in files(site.parent).values())


def test_no_chunk_mixes_the_words_of_the_team_and_the_site(annotated, command):
    printed = command(annotated, "export", "rag", "--with-notes")
    assert "links to Nowhere" in printed
    assert "old.md were left out" in printed
    folder = annotated.root / "exports/rag"
    lines = (folder / "chunks.jsonl").read_bytes().splitlines()
    chunks = [*map(json.loads, lines)]
    ours, theirs = (
        "".join(c["text"] for c in chunks if bool(c["source_url"]) == is_site)
        for is_site in (False, True)
    )
    for words in ("8443", "Ask Kim", "Height", "Mind:"):
        assert words in ours and words not in theirs
    assert "port 443" in theirs and "port 443" not in ours
    (row,) = (chunk for chunk in chunks if "Height" in chunk["text"])
    assert row["heading_path"] == ["Setup", "Limits (hard)"]

    command(annotated, "export", "rag")
    for data in files(folder).values():
        assert b"Kim" not in data and b"rules" not in data.lower()
