"""`config.yaml` as people write it, and what they are told of a mistake."""

import pytest

from tests.support.cli import PROJECT
from utils.config.loading import load_config
from utils.config.settings import Config, Limits, Site
from utils.errors import ConfigError

GOOD = """\
# 設定
sites:
  - start_urls:
      - https://docs.test/手引/
    exclude: ['/old/']
content_selectors: ['#本文']
concurrency: 2
"""


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "config.yaml"
    path.write_bytes(text.encode(encoding))
    return load_config(path)[0]


@pytest.mark.parametrize(
    "text, encoding",
    [
        (GOOD, "utf-8-sig"),
        (GOOD, "utf-16"),
        (GOOD.replace("\n", "\r\n"), "utf-8"),
        (GOOD.replace("['/old/']", "/old/").rstrip(), "utf-8"),
        (GOOD.replace(": 2", ': "2"  ') + "rules:\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(text, encoding, tmp_path):
    assert load(tmp_path, text, encoding) == load(tmp_path, GOOD)


def test_named_values_and_numbers_in_any_case_or_width(tmp_path):
    typed = (
        "flavor: Obsidian\nobey_robots: ＦＡＬＳＥ\nconcurrency: ２\n"
        "rules: [{match: A, render: NEVER, requests_per_second: ０．５}]"
    )
    assert load(tmp_path, typed) == Config(
        flavor="obsidian",
        obey_robots=False,
        concurrency=2,
        rules=[{"match": "A", "render": "never", "requests_per_second": 0.5}],
    )


def test_an_empty_file_gives_the_defaults(tmp_path):
    assert load(tmp_path, "# nothing yet\n") == Config()


@pytest.mark.parametrize(
    "text, said",
    [
        ("concurency: 2", "concurency .*line 1.*nearest is concurrency"),
        ("concurrency: 0", "concurrency .*greater than 0"),
        ("render: sometimes", "render .*'auto'"),
        ("remove_selectors: ['a[']", r"remove_selectors\[0\].*CSS selector"),
        ("remove_selectors: 'a::before'", "remove_selectors.*CSS selector"),
        ("exclude: '('", "exclude.*regular expression"),
        ("sites:\n- start_urls: [docs.test]", r"sites\[0\].start_urls.*URL"),
        ("sites:\n- exclude: a", "start_urls.*required"),
        ("flavor: obsidian\nflavor: portable", "flavor .*line 2.*twice"),
        ("limits:\n\tmax_depth: 1", "line 2 is not valid YAML"),
        ("limits: {fetch_seconds: nan}", "limits.fetch_seconds"),
        ("limits: {max_page_mib: inf}", "limits.max_page_mib"),
        ("content_selectors: #main", "content_selectors.*quotes"),
        ("remove_selectors:\n  - #menu", "remove_selectors.*quotes"),
        ("- a", "key: value"),
        ("user_agent: 手引", "user_agent .*only ASCII characters"),
        ("obey_robots: maybe", "write true or false, not 'maybe'"),
        ("limits: {fetch_seconds: 5s}", "a number without a unit"),
        ("sites:\n- start_urls: []", "start_urls.*too short"),
        ("```yaml\nflavor: obsidian\n```", "remove the lines of backticks"),
    ],
)
def test_a_mistake_is_one_sentence_that_names_the_key(text, said, tmp_path):
    with pytest.raises(ConfigError, match=said) as raised:
        load(tmp_path, text)
    assert "\n" not in str(raised.value)


def test_another_encoding_is_refused_by_name(tmp_path):
    with pytest.raises(ConfigError, match="save it as UTF-8"):
        load(tmp_path, GOOD, "cp932")


def test_bad_input_exits_2_and_leaves_no_mirror(vault):
    assert "neither a command nor a URL" in vault.run("stauts", exit_code=2)
    vault.configure(profile="sphynx")
    assert "sphinx" in vault.run("http://127.0.0.1:9/", exit_code=2)
    assert not vault.root.exists()


def test_every_setting_is_documented():
    manual = (PROJECT / "docs/configuration.md").read_text("utf-8")
    limits = (PROJECT / "docs/failures.md").read_text("utf-8")
    for key in {*Config.model_fields, *Site.model_fields}:
        assert f"`{key}`" in manual
    for key in Limits.model_fields:
        assert f"`{key}`" in limits
