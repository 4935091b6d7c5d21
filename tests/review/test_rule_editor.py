"""A rule is added to any config file, and nothing else in the file changes."""

import re

import pytest

from crawler.commands.shared_settings import merge_settings
from crawler.review.corrections import Correction, url_pattern
from crawler.review.rule_editor import RuleEditor
from tests.support.cli import PROJECT
from utils.config.loading import parse_config

SELECTORS = ["#main", 'p:contains("it\'s: #1, 完")', "no"]
RESTORED = {
    "empty": "",
    "comments": "# Only a comment\n",
    "shipped": (PROJECT / "config.yaml").read_text("utf-8"),
    "indented": "  flavor: obsidian # 注\n",
    "ended": "---\nflavor: obsidian\n...\n",
    "block": "rules:\n  - match: a # A\n    # priority: 1\n\n# F\nonly: b\n",
    "flush": "rules:\n- match: a\n  wait_for: |\n    p\nonly: b\n",
    "alias": "keep_text: &k [a]\nrules:\n  - match: a\n    keep_text: *k\n",
    "commented": "rules: # Mine\n#  - match: a\nonly: b\n",
    "flow": "rules: [{match: a}] # One\nonly: b\n",
    "empty list": "rules: []\n",
}
RESHAPED = {
    "no line end": "flavor: obsidian",
    "json": '{"flavor": "obsidian"}',
    "empty mapping": "{}\n",
    "null": "rules: null # None\n",
    "one rule": "rules:\n  match: a # A\n  priority: 1\n# F\nonly: b\n",
    "one flow rule": "rules: {match: a}\n",
}
SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", RESTORED | RESHAPED)
def test_adding_and_removing_rules(name, saved_as, tmp_path):
    text = (RESTORED | RESHAPED)[name]
    data = SAVED_AS[saved_as](text)
    before = parse_config(data, tmp_path)[0]
    editor = RuleEditor(data)
    for kind, selector in zip(
        ("remove", "code", "h2"), SELECTORS, strict=True
    ):
        editor.append(Correction(kind, selector).as_rule(r"^a\.b/"))

    after = parse_config(editor.to_bytes(), tmp_path)[0]
    *old, first, second, third = after.rules
    assert (tuple(old), after.only) == (before.rules, before.only)
    assert (first.match, first.remove_selectors) == (r"^a\.b/", ("#main",))
    assert second.treat_as == {SELECTORS[1]: "code"}
    assert third.treat_as == {"no": "h2"}
    if saved_as == "notepad" and "\n" in text:
        assert not re.search(rb"(?<!\r)\n", editor.to_bytes())

    for index in (1, 1, 0):
        editor.remove(len(old) + index)
    undone = editor.to_bytes()
    assert (
        parse_config(undone, tmp_path)[0].model_dump() == before.model_dump()
    )
    if name in RESTORED:
        assert undone == data
    elif saved_as == "utf-8":
        assert re.findall("#.*", undone.decode()) == re.findall("#.*", text)


@pytest.mark.parametrize("inner", [1, 50])
def test_a_manuals_pattern_leaves_out_other_manuals(inner):
    own = ["d/", "d/a.html?x=/", "d/sub/b.html", "d/mixed/a.html"]
    others = ["e/", "d/mixed/", *(f"d/book{n}/a.html" for n in range(inner))]
    keys = [f"h.test/{path}" for path in own + others]
    pattern = url_pattern("h.test/d/", set(keys[: len(own)]), keys)
    assert len(pattern) < 100
    for path in (*own, "d/index.html"):
        assert re.search(pattern, f"https://h.test/{path}")
    for path in (*others, "d/mixed/index.html"):
        assert not re.search(pattern, f"https://h.test/{path}")


def test_the_corrections_of_two_people_both_reach_a_shared_vault():
    mine = Correction("title", "div.a").as_rule("^a/")
    theirs = Correction("remove", "div.b").as_rule("^a/")
    merged = merge_settings({}, {"rules": [mine]}, {"rules": [theirs]})
    assert merged == {"rules": [theirs, mine]}
    assert merge_settings({"rules": [mine]}, {}, merged) == {"rules": [theirs]}
