"""Three versions of a page become one."""

import random
import re

import pytest
import yaml

from storage.vault.merge import is_respelling, merge, user_lines
from storage.vault.parser import VaultFile

TITLE = "> [!WARNING]\n> **Your version, from before the site changed this**"
HEAD = '---\ntitle: "1.0"\nsource_url: "http://x/a"\naliases: ["A"]\n---\n\n'
RESPELLED = "---\ntitle: 1.0\nsource_url: http://x/a\naliases:\n  - A\n---\n"
TABLE = "| a | b |\n|---|---|\n| one | 1 |\n"
CODE = "```java\nint a;\n\nint b;\nint c;\n```\n"


@pytest.mark.parametrize(
    ("base", "mine", "site", "merged"),
    [
        pytest.param(
            "The old text.\n\nEnd.\n",
            "The old text.\n\n> Note.\n\nEnd.\n",
            "The new text.\n\nThe end.\n",
            "The new text.\n\n> Note.\n\nThe end.\n",
            id="a note between two changed lines",
        ),
        pytest.param(
            TABLE,
            TABLE + "\nNote.\n",
            TABLE + "| two | 2 |\n",
            TABLE + "| two | 2 |\n\nNote.\n",
            id="a table grows above a note",
        ),
        pytest.param(
            "# A\n\nOf a.\n\n# B\n\nOf b.\n\nMore.\n",
            "# A\n\nOf a.\n\nNote.\n\n# B\n\nOf b.\n\nMore.\n",
            "# B\n\nOf b.\n\nMore.\n\n# A\n\nOf a.\n",
            "# B\n\nOf b.\n\nMore.\n\n# A\n\nOf a.\n\nNote.\n",
            id="a note moves with its section",
        ),
        pytest.param(
            "## A\n\nOf a.\n\nNone.\n\n## B\n\nOf b.\n\nNone.\n",
            "## A\n\nOf a.\n\nNone.\n\nNote.\n\n## B\n\nOf b.\n\nNone.\n",
            "## B\n\nNew b.\n\nNone.\n\n## A\n\nNew a.\n\nNone.\n",
            "## B\n\nNew b.\n\nNone.\n\n## A\n\nNew a.\n\nNone.\n\nNote.\n",
            id="sections that end alike change places",
        ),
        pytest.param(
            "## a\n### Returns\nNone.\n## b\n### Returns\nNone.\n",
            "## a\n### Returns\nNone.\n\nNote.\n\n## b\n### Returns\nNone.\n",
            "## b\n### Returns\nNone.\n\n## a\n### Returns\nNone.\n",
            "## b\n### Returns\nNone.\n\n## a\n### Returns\nNone.\n\nNote.\n",
            id="subsections with the same heading and text",
        ),
        pytest.param(
            "## Step 1\n\nStop the server and wait for it.\n",
            "## Step 1\n\nNote.\n\nStop the server and wait for it.\n",
            "## Step 1\n\nLog in.\n\n## Step 2\n\n"
            "Stop the server and wait for it.\n",
            "## Step 1\n\nLog in.\n\n## Step 2\n\nNote.\n\n"
            "Stop the server and wait for it.\n",
            id="steps that are numbered anew",
        ),
        pytest.param(
            "First [install](install.md) it on one node.\n",
            "First [install](ours/install.md) it on one node.\n",
            "First [install](install.md) it on each node.\n",
            "First [install](ours/install.md) it on each node.\n",
            id="a link that the user repointed",
        ),
        pytest.param(
            "First [install](install.md) it.\n",
            "First [install](ours.md) it.\n",
            "First [install](v2/install.md) it.\n",
            "First [install](ours.md) it.\n",
            id="a repointed link whose old target moved",
        ),
        pytest.param(
            "A.\n\nGone.\n\nC.\n",
            "A.\n\nGone.\n\nNote.\n\nC.\n",
            "A.\n\nC.\n",
            "A.\n\nNote.\n\nC.\n",
            id="a note outlives its paragraph",
        ),
        pytest.param(
            CODE,
            CODE.replace("a;", "a; // mine"),
            CODE.replace("c;", "d;"),
            CODE.replace("a;", "a; // mine").replace("c;", "d;"),
            id="different lines of code",
        ),
        pytest.param(
            "See [a](../x/a.md#b).\n",
            "See [a](My%20a.md#b).\n",
            "See [a](../../My%20a.md#b) too.\n",
            "See [a](../../My%20a.md#b) too.\n",
            id="a link that Obsidian respelled",
        ),
        pytest.param(
            "[A](x/A.md)\n",
            "[B (1)](B%20(1).md)\n",
            "[A](../B%20%281%29.md)\n",
            "[A](../B%20%281%29.md)\n",
            id="a link that Obsidian renamed",
        ),
        pytest.param(
            "Call [f](http://x/1/f) or [g](g.md).\n",
            "==Call [f](http://x/1/f)== or [g](g.md), as [I](me.md) do.\n",
            "Call [f](http://x/2/f) or [g](g.md).\n",
            "==Call [f](http://x/2/f)== or [g](g.md), as [I](me.md) do.\n",
            id="a highlight, and a release that changes only a link",
        ),
        pytest.param(
            "See [a](../x/a.md#b).\n",
            "==See== [a](My%20a.md#b).\n",
            "See [a](../../My%20a.md#b).\n",
            "==See== [a](../../My%20a.md#b).\n",
            id="a highlight, and a link that Obsidian respelled",
        ),
        pytest.param(
            "- Stop it.\n",
            "- ==Stop== it.\n",
            '- <a id="s"></a>Stop it.\n',
            '- <a id="s"></a>==Stop== it.\n',
            id="a highlight, and a new manual that links to the line",
        ),
        pytest.param(
            TABLE + "| two | 2 |\n| six | 6 |\n",
            "| a     | b |\n| ----- | - |\n| one   | 1 |\n| mine! | 2 |\n"
            "| six   | 6 |\n",
            TABLE.replace("1", "9") + "| two | 2 |\n",
            "| a     | b |\n| ----- | - |\n| one | 9 |\n| mine! | 2 |\n",
            id="a table that Obsidian padded",
        ),
        pytest.param(
            "1.  Stop.\n2.  Open 80.\n3.  Start.\n",
            "1.  Stop.\n2. Mine.\n3.  Open 80.\n4.  Start.\n",
            "1.  Stop.\n2.  Open 443.\n3.  Start.\n",
            "1.  Stop.\n2. Mine.\n3.  Open 443.\n4.  Start.\n",
            id="a list that Obsidian numbered anew",
        ),
        pytest.param(
            "Use port 80.\n",
            "Use port 80. ^ab12cd\n",
            "Use port 443.\n",
            "Use port 443. ^ab12cd\n",
            id="a block that the user links to",
        ),
        pytest.param(
            "A.\n", "A.\n\nB.\n", "A.\n\nB.\n", "A.\n\nB.\n", id="the same"
        ),
    ],
)
def test_changes_that_go_together(base, mine, site, merged):
    assert merge(base, mine, site) == (merged, 0)


def test_a_line_that_both_changed_is_the_sites_with_the_users_beside_it():
    base = "1.  Use port 80.\n\n    Then go on.\n"
    mine, site = base.replace("80", "8080"), base.replace("80", "443")
    assert merge(base, mine, site) == (
        "1.  Use port 443.\n\n    "
        + TITLE.replace("\n", "\n    ")
        + "\n    >\n    > 1.  Use port 8080.\n\n    Then go on.\n",
        1,
    )


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_note_names_its_section_while_that_is_gone(language):
    base = "## open\n\nOpens.\n\n## close\n\nCloses.\n\n## seek\n\nSeeks.\n"
    mine = base.replace("Closes.\n", "Closes.\n\nNever call it.\n")
    site = base.replace("## close\n\nCloses.\n\n", "")
    text, conflicts = merge(base, mine, site, language=language)
    assert re.search(r"Opens.\n\n> \*\*.*\*\* close\n\nNever call it.", text)
    assert ("Your note" in text, conflicts) == (language == "en", 1)
    assert merge(site, text, base) == (mine, 0)


def test_a_destination_that_both_changed_is_a_conflict():
    base, mine, site = (f"See [f](http://{x}/f).\n" for x in "abc")
    text, conflicts = merge(base, mine, site)
    assert text.startswith(site) and mine in text
    assert conflicts == 1


@pytest.mark.parametrize(
    ("block", "word"), [(TABLE + "| two | 2 |\n", "one"), (CODE, "int a")]
)
def test_a_call_out_never_splits_a_table_or_code(block, word):
    site = block.replace(word, word + " new")
    text, conflicts = merge(block, block.replace(word, word + " mine"), site)
    assert conflicts == 1
    assert text.startswith(f"{site}\n{TITLE}\n>\n> ```")
    assert word + " mine" in text


def test_what_the_user_deleted_comes_back_only_if_the_site_changed_it():
    base = "Stay.\n\nThe first.\n\nA second one.\n"
    text, conflicts = merge(base, "Stay.\n", base.replace("one", "one too"))
    assert "The first." not in text
    assert "A second one too." in text
    assert conflicts == 1


def test_properties_are_merged_by_key():
    mine = RESPELLED.replace("  - A\n", "  - A\n  - Mine\ntags:\n- x\n# Why\n")
    site = HEAD.replace("1.0", "2.0").replace('"A"', '"B"')
    text, conflicts = merge(
        HEAD + "Text.\n", mine + "Text.\n", site + "New.\n"
    )
    assert next(yaml.safe_load_all(text)) == {
        "title": "2.0",
        "source_url": "http://x/a",
        "aliases": ["B", "Mine"],
        "tags": ["x"],
    }
    assert "# Why\n" in text
    assert conflicts == 0


def test_a_property_that_both_changed_is_a_conflict():
    mine, site = HEAD.replace("1.0", "Mine"), HEAD.replace("1.0", "2.0")
    text, conflicts = merge(HEAD, mine, site)
    assert text.startswith(site)
    assert '> title: "Mine"' in text
    assert conflicts == 1


def test_a_respelling_is_no_edit_but_a_comment_is():
    assert is_respelling(RESPELLED + "Text.", HEAD + "Text.\n")
    assert not is_respelling(RESPELLED.replace("1.0", "1.0 # old"), HEAD)


def blocks(chance, who):
    """Blocks whose lines mostly bear a mark of their own."""

    def mark():
        return f"{who}{chance.randrange(10**9)}"

    return chance.choice(
        [
            lambda: [f"Some words on {mark()}."],
            lambda: ["Some words."],
            lambda: [f"## {mark()}"],
            lambda: ["> [!NOTE]", f"> {mark()}"],
            lambda: ["```", mark(), "", "}", mark(), "```"],
            lambda: ["| a |", "|---|", f"| {mark()} |", f"| {mark()} |"],
            lambda: [f"-   {mark()}", f"    -   {mark()}", f"-   {mark()}"],
        ]
    )()


def edited(chance, page, who):
    page = [list(block) for block in page]
    for _ in range(chance.randint(1, 5)):
        at = chance.randrange(len(page))
        line = chance.randrange(len(page[at]))
        action = chance.choice(["add", "change", "line", "drop", "move"])
        mark = f"{who}{chance.randrange(10**9)}"
        if action == "add":
            page.insert(at + chance.randint(0, 1), blocks(chance, who))
        elif action == "change" and page[at][line] != "```":
            page[at][line] += f" {mark}"
        elif action == "line":
            page[at].insert(line + 1, mark)
        elif action == "drop" and page[1:]:
            del page[at]
        else:
            page.insert(chance.randrange(len(page)), page.pop(at))
    return page


def text_of(page):
    return "\n\n".join(map("\n".join, page)) + "\n"


def test_no_line_of_the_users_is_lost_nor_any_of_the_sites_new_text():
    for seed in range(1500):
        chance = random.Random(seed)
        page = [blocks(chance, "base") for _ in range(chance.randint(1, 10))]
        mine = text_of(edited(chance, page, "user"))
        own = re.findall(r"(?m)^.*user\d.*", mine)
        for _ in range(2):
            base, page = text_of(page), edited(chance, page, "site")
            site = text_of(page)
            assert merge(base, base, site) == (site, 0), seed
            assert merge(base, mine, base) == (mine, 0), seed
            mine = merge(base, mine, site).text
            assert [line for line in own if line not in mine] == [], seed
            new = set(re.findall(r"(?m)^.*site\d.*", site))
            assert new - set(base.split("\n")) <= set(mine.split("\n")), seed
        if seed % 10 == 0:
            tokens = VaultFile(mine, "portable").tokens
            code = "".join(t.content for t in tokens if t.type == "fence")
            assert "Your version" not in code, seed
            assert "[!NOTE]" not in re.sub(r"(?m)^> \[!NOTE]", "", code), seed


def test_the_users_lines_are_those_added_or_changed():
    base = HEAD + "One.\n\nTwo.\n\n" + TABLE + "\nThree.\n"
    mine = (
        RESPELLED.replace("aliases", "tags: [x]\naliases")
        + "\nThree.\n\nOne. ^a1\n\nMine.\n\n==Two.==\n\n"
        + TABLE.replace("| a |", "| a   |")
    )
    lines = mine.split("\n")
    found = [lines[number - 1] for number in sorted(user_lines(base, mine))]
    assert found == ["tags: [x]", "Mine.", "==Two.=="]
