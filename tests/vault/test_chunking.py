"""From a page's Markdown to its chunks."""

import random
import re
import textwrap
from itertools import islice

import pytest

from storage.exports.cutting import estimate_tokens
from storage.exports.rag import page_chunks
from storage.navigation import PageInfo
from storage.vault.parser import VaultFile
from storage.vault.plain_text.blocks import plain_blocks
from utils.records.compiled import Heading

PAGE = PageInfo("h/p.html", "http://h/p.html", "markdown/h/p.md", "Page")


def chunks(markdown, size=500, headings=(), flavor="portable"):
    blocks = plain_blocks(VaultFile(markdown, flavor))
    return list(page_chunks(PAGE, ["Site"], blocks, headings, size))


def texts(*arguments, **options):
    return [chunk["text"] for chunk in chunks(*arguments, **options)]


def test_chunks_follow_headings_and_cite_the_sites_own_fragment():
    found = chunks(
        "# A\n\n## B\n\nb\n\n### C\n\nc\n\n## Mine\n\nm\n\n## B\n\nb2\n",
        headings=[
            Heading(1, "A"),
            Heading(2, "B", "id1"),
            Heading(3, "C"),
            Heading(2, "B", "id2"),
        ],
    )
    assert [
        (c["heading_path"], c["source_url"], c["text"]) for c in found
    ] == [
        (("A", "B"), "http://h/p.html#id1", "# A\n\n## B\n\nb"),
        (("A", "B", "C"), "http://h/p.html#id1", "### C\n\nc"),
        (("A", "Mine"), "http://h/p.html", "## Mine\n\nm"),
        (("A", "B"), "http://h/p.html#id2", "## B\n\nb2"),
    ]
    assert len({chunk["id"] for chunk in found}) == 4


def test_an_edit_changes_one_hash_and_a_new_section_no_id():
    old = chunks("# A\n\na\n\n## B\n\nb\n")
    new = chunks("# A\n\na\n\n## New\n\nn\n\n## B\n\nchanged\n")
    assert new[0] == old[0]
    assert new[2]["id"] == old[1]["id"]
    assert new[2]["content_hash"] != old[1]["content_hash"]


def test_text_is_free_of_anchors_entities_and_escapes():
    markdown = (
        '---\ntitle: "x"\n---\n\n<a id="a"></a>\n\n'
        "List&lt;T&gt; costs &#36;5 \\* [two](b.md#c)<br>"
        "<strong>「語」</strong>は `a&lt;b` $x<y$ ![図](i.png)[^1]\n\n"
        "- one\n    - two\n\n[^1]: note\n"
    )
    assert texts(markdown) == [
        "List<T> costs $5 * two\n「語」は `a&lt;b` $x<y$ 図[^1]\n"
        "- one\n  - two\n[^1]: note"
    ]


def test_obsidian_block_ids_are_anchors_too():
    found = texts("one ^a1\n\n- two ^b\n\n^c\n", flavor="obsidian")
    assert found == ["one\n- two"]


def test_code_in_a_list_keeps_its_characters_and_is_not_cut():
    code = "if a:\n\tb = '```'\n\n  c"
    inside = "".join(f"    {line}\n" for line in code.split("\n"))
    found = texts(f"1. {'word ' * 14}\n\n    ````py\n{inside}    ````\n", 20)
    assert found[-1] == f"````py\n{code}\n````"


def test_code_too_large_is_cut_between_lines_and_fenced_again():
    lines = [f"line {number}" for number in range(60)]
    found = texts("```sh\n" + "\n".join(lines) + "\n```\n", 30)
    assert len(found) > 1
    assert all(re.fullmatch("```sh\n.*\n```", text, re.S) for text in found)
    assert [line for t in found for line in t.split("\n")[1:-1]] == lines


@pytest.mark.parametrize("as_html", [False, True])
def test_a_split_table_repeats_its_header_and_cuts_no_row(as_html):
    header = "| 名前 | 値 |\n| --- | --- |"
    rows = [f"| 項目{number} | 説明の文 |" for number in range(30)]
    markdown = "\n".join([header, *rows])
    if as_html:
        markdown = "<table><tr><th>名前</th><th>値</th></tr>{}</table>".format(
            "".join(
                f"<tr><td>項目{number}</td><td>\n\n説明の文\n\n</td></tr>"
                for number in range(30)
            )
        )
    found = texts(markdown, 60)
    assert len(found) > 1
    assert all(text.startswith(header + "\n") for text in found)
    assert [row for text in found for row in text.split("\n")[2:]] == rows


def test_japanese_is_measured_by_the_character_and_cut_at_sentences():
    assert estimate_tokens("あ" * 100) == estimate_tokens("a" * 400) == 100
    found = texts("これは「試験。」のための文です。" * 20, 50)
    assert found[0] == "これは「試験。」のための文です。" * 3
    assert len(found) == 7


@pytest.mark.parametrize("seed", range(60))
def test_any_page_at_any_size_keeps_every_word_in_order(seed):
    chance = random.Random(seed)
    size = chance.choice([20, 35, 80, 300])
    words, whole, headers = [], [], set()

    def text(is_header=False):
        new = [
            chr(0x4E00 + len(words) + at)
            for at in range(chance.choice([1, 3, 12, 30, 90]))
        ]
        words.extend(new)
        headers.update(new if is_header else ())
        return "".join(w + chance.choice(["", "", "。", " x"]) for w in new)

    def code():
        lines = "\n".join(text() for _ in range(chance.randint(1, 4)))
        whole.append(f"```\n{lines}\n```")
        return whole[-1]

    def table():
        head = f"| {text(True)} |\n| --- |\n"
        rows = [f"| {text()} |" for _ in range(chance.randint(0, 5))]
        whole.extend(rows)
        return head + "\n".join(rows)

    makers = [text, code, table, lambda: f"## {text()}", lambda: f"> {text()}"]
    found = texts(
        "\n\n".join(chance.choice(makers)() for _ in range(12)), size
    )
    assert max(map(estimate_tokens, found)) <= size
    kept = re.findall("[\u4e00-\u9fff]", "".join(found))
    assert list(dict.fromkeys(kept)) == words
    assert all(kept.count(word) == 1 for word in set(words) - headers)
    for piece in whole:
        if estimate_tokens(piece) <= size:
            assert any(piece in chunk for chunk in found)


def listing(*numbers, language="xml"):
    lines = (f"<bean id='bean{n}'/> <!-- ({n}) -->" for n in numbers)
    return f"```{language}\n" + "\n".join(lines) + "\n```\n\n"


def explanation(*numbers):
    rows = (f"| ({n}) | {n}番目の設定を説明する。 |\n" for n in numbers)
    return f"| 項番 | 説明 |\n| --- | --- |\n{''.join(rows)}\n"


@pytest.mark.parametrize("size", range(100, 320, 20))
def test_what_belongs_together_is_not_parted_wherever_it_falls(size):
    found = texts(
        f"{'前置き。' * 20}\n\n**Java**\n\n{listing(1, language='java')}"
        f"*Highlighted:* line 1\n\n"
        f"**XML**\n\n- `app.xml`\n\n{listing(2)}---\n\n"
        f"{'間の文。' * 20}\n\n{listing(3, 4)}{explanation(3, 4)}"
        f"> [!WARNING]\n> **注意**\n>\n> {'本文。' * 15}\n>\n> 続き。\n",
        size,
    )
    for together in (
        ["Java", "bean1", "Highlighted"],
        ["XML", "app.xml", "bean2"],
        ["bean3", "bean4", "3番目", "4番目"],
        ["注意", "本文", "続き"],
    ):
        (chunk,) = (t for t in found if any(w in t for w in together))
        assert all(word in chunk for word in together)


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("lines", [1, 8, 40])
def test_a_list_item_that_names_a_listing_is_with_each_piece(indent, lines):
    code = textwrap.indent(listing(*range(lines)), indent)
    found = texts(f"{'前置き。' * 20}\n\n- `app.xml`\n\n{code}後の文。\n", 90)
    for text in found:
        assert ("- `app.xml`\n\n```" in text) == ("bean" in text)
        assert text.count("app.xml") == ("bean" in text)


def test_too_long_a_tab_repeats_its_label_and_each_row_has_its_line():
    numbers = range(1, 30)
    found = texts(
        f"前置き。\n\n**XML**\n\n{listing(*numbers)}{explanation(*numbers)}"
        "---\n\nafter\n",
        100,
    )
    assert max(map(estimate_tokens, found)) <= 100
    assert all("XML\n\n```" in text for text in found if "bean" in text)
    for number in numbers:
        (chunk,) = (t for t in found if f"| ({number}) |" in t)
        assert f"'bean{number}'" in chunk


@pytest.mark.parametrize(
    ("opening", "flavor"),
    [
        ("[!WARNING]\n> **注意**\n>", "portable"),
        ("[!WARNING] 注意", "obsidian"),
    ],
)
def test_each_piece_of_a_long_call_out_has_its_title(opening, flavor):
    markdown = f"> {opening}\n> {'長い本文。' * 40}\n\n外の文。\n"
    found = texts(markdown, 52, flavor=flavor)
    assert len(found) > 3
    for text in found:
        assert text.startswith("> [!WARNING] 注意") == ("本文" in text)


@pytest.mark.parametrize(
    ("opening", "kept"),
    [
        ("**目次**\n\n- [B](#b)\n    - [1. C](#c)", ""),
        ("> **On this page**\n>\n> - [B](#b)", ""),
        ("**First**\n\n1. [B](#b)\n2. [C](#c)", "\n\nFirst\n1. B\n2. C"),
        ("- [B](#b): why\n- [C](#c)", "\n- B: why\n- C"),
        ("- [B](other.md#b)\n- [C](#c)", "\n- B\n- C"),
    ],
)
def test_a_list_that_only_repeats_the_headings_is_no_chunk(opening, kept):
    found = texts(f"# A\n\ntext\n\n{opening}\n\n## B\n\nb\n\n### C\n\nc\n")
    assert found[0] == f"# A\n\ntext{kept}"


@pytest.mark.parametrize("seed", range(100))
def test_labels_and_explanations_lose_no_word_and_exceed_no_size(seed):
    chance = random.Random(seed)
    size = chance.choice([20, 35, 80, 300])
    letters = (chr(0x4E00 + at) for at in range(20_000))

    def text():
        return "".join(islice(letters, chance.choice([1, 3, 12, 30, 90])))

    makers = [
        text,
        lambda: "---",
        lambda: f"**{text()}**",
        lambda: f"## {text()}",
        lambda: f"> [!TIP] {text()}\n> {text()}\n>\n> **{text()}**\n>\n> x",
        lambda: f"- {text()}",
        lambda: f"1. {text()}\n\n    ```\n    {text()}\n    ```",
        lambda: f"```\n// (1)\n{text()}\n{text()} // (2)\n```",
        lambda: f"| a | b |\n|-|-|\n| (1) | {text()} |\n| (2) | {text()} |",
    ]
    markdown = "".join(f"\n\n{chance.choice(makers)()}" for _ in range(16))
    found = texts(markdown, size)
    assert max(map(estimate_tokens, found)) <= size
    kept, written = (
        re.findall("[\u4e00-\u9fff]", each)
        for each in ("".join(found), markdown)
    )
    assert list(dict.fromkeys(kept)) == written
