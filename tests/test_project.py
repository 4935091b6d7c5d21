"""Rules for the source and the docs that no linter checks."""

import re
from collections import Counter

from storage.vault.slugs import github_slugs
from tests.support.cli import PROJECT

PACKAGES = ("crawler", "extractor", "storage", "utils")


def prose(path):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", path.read_text("utf-8"))


def test_no_two_classes_have_the_same_name():
    names = Counter(
        name
        for package in PACKAGES
        for path in (PROJECT / package).rglob("*.py")
        for name in re.findall(r"(?m)^class _?(\w+)", path.read_text("utf-8"))
    )
    assert names["Mirror"] == 1
    assert [name for name, uses in names.items() if uses > 1] == []


def test_each_link_in_the_docs_leads_somewhere():
    dead = []
    for page in (*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")):
        text = re.sub(r"(`+).+?\1", "", prose(page))
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
            name, _, fragment = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (
                fragment and fragment not in slugs_of(target)
            ):
                dead.append(f"{page.name}: {link}")
    assert dead == []


def slugs_of(path):
    return set(github_slugs(re.findall(r"(?m)^#+ (.+)", prose(path))))
