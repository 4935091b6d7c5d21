"""`export rag` on whole mirrors, held against GitHub's parser."""

import hashlib
import json
import re
from collections import defaultdict
from urllib.parse import unquote, urlsplit

import cmarkgfm
import lxml.html
import pytest

from tests.support.cli import SAMPLE_SITE
from tests.vault.sites import BLOCK_ID, shown

OWN_CONTENTS = (
    "ul[not(.//text()[normalize-space()]"
    "[not(ancestor::a[starts-with(@href, '#')])])]"
)


@pytest.fixture
def export(copy_of, command):
    def run(name, *options):
        vault = copy_of(name)
        command(vault, "export", "rag", *options)
        lines = read(vault, "chunks.jsonl").splitlines()
        return vault, [json.loads(line) for line in lines]

    return run


def read(vault, path):
    return (vault.root / "exports/rag" / path).read_text(encoding="utf-8")


def letters(text):
    return re.sub(r"[\W_]+", "", text)


def holds_in_order(whole, part):
    rest = iter(whole)
    return all(letter in rest for letter in part)


@pytest.mark.parametrize("name", ["sample", "awkward"])
@pytest.mark.parametrize("size", [40, 500])
def test_the_chunks_of_a_page_hold_all_of_its_text(name, size, export):
    vault, chunks = export(name, "--chunk-size", str(size))
    assert max(chunk["tokens"] for chunk in chunks) <= size
    texts = defaultdict(str)
    for chunk in chunks:
        texts[chunk["path"]] += letters(chunk["text"])
    assert len(texts) == len(vault.pages())
    full = letters(read(vault, "llms-full.txt"))
    for path, text in texts.items():
        document = shown((vault.output / path).read_text("utf-8"))
        assert all(letters(piece) in full for piece in document.itertext())
        for contents in document.xpath(OWN_CONTENTS):
            if (label := contents.getprevious()).text_content() == "項目":
                label.drop_tree()
            contents.drop_tree()
        assert holds_in_order(text, letters(document.text_content())), path


def test_each_chunk_has_an_id_a_hash_and_a_place_on_the_site(export):
    _, chunks = export("sample")
    assert len({chunk["id"] for chunk in chunks}) == len(chunks)
    for chunk in chunks:
        digest = hashlib.sha256(chunk["text"].encode()).hexdigest()
        assert chunk["content_hash"] == digest
        url = urlsplit(chunk["source_url"])
        if url.fragment:
            source = lxml.html.parse(SAMPLE_SITE / url.path[1:])
            name = unquote(url.fragment)
            assert source.xpath("//*[@id=$n or @name=$n]", n=name), url
    (chunk,) = (c for c in chunks if "bind failed" in c["text"])
    assert chunk["heading_path"] == ["2. インストール", "2.3. 起動しない場合"]
    assert chunk["breadcrumb"][1:] == ["セットアップガイド"]
    assert "/texts/install/index.html#" in chunk["source_url"]


def test_prose_is_free_of_anchors_links_and_entities(export):
    markup = []
    for chunk in export("sample")[1]:
        prose = re.sub(r"(`+).*?\1", "", chunk["text"], flags=re.S)
        markup += re.findall(r"<a |<br>|\.md[#)]|&#?\w+;", prose)
        assert not BLOCK_ID.search(prose)
    # One page speaks of this entity by name.
    assert markup == ["&nbsp;"]


def test_llms_txt_links_each_page_once_by_manual(export):
    vault, _ = export("sample")
    document = lxml.html.fromstring(
        cmarkgfm.markdown_to_html(read(vault, "llms.txt"))
    )
    assert [each.tag for each in document][:3] == ["h1", "blockquote", "h2"]
    assert "セットアップガイド" in document.xpath("h2/text()")
    linked = [vault.output / unquote(h) for h in document.xpath("//@href")]
    assert sorted(linked) == sorted(vault.pages().values())
