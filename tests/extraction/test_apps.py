"""Sites that a script draws. Small scripts stand in for the real apps."""

import json
from pathlib import Path

import pytest
import yaml

from utils.errors import PageError

FILES = Path(__file__).with_name("apps")
ROOT = "https://docs.example/"
HEADINGS = [
    "### GET /shelves",
    "### POST /shelves",
    "### DELETE /boxes/{id}",
    "### Shelf",
    "### box",
]
# It draws what docsify 4 draws.
ROUTER = """
const pages = {
  "/": ["Welcome", '<a href="#/guide/README">Guide</a>'],
  "/guide/": ["Guide", '<a href="#/guide/basics?id=adding">Adding</a>'],
  "/guide/basics": ["Basics", `<p class="tip">Names must differ.</p>
    <h2 id="adding"><a href="#/guide/basics?id=adding" data-id="adding"
    class="anchor"><span>Adding</span></a></h2><p>Open the list.</p>`],
};
function draw() {
  const [title, html] = pages[location.hash.slice(1).split("?")[0] || "/"];
  document.body.innerHTML = `<main><aside><div class="sidebar-nav"><ul><li>
    <a href="#/">Home</a></li></ul></div></aside><section class="content">
    <article class="markdown-section"><h1>${title}</h1>${html}</article>
    </section></main>`;
  document.body.className = "ready";
}
addEventListener("hashchange", draw);
setTimeout(draw, 50);
"""


def captured(files):
    """A Swagger UI page as the browser leaves it."""
    files = {ROOT + name: text for name, text in files.items()}
    bundle = json.dumps({"roots": list(files)[:1], "files": files})
    return (
        '<title>Swagger UI</title><div id="swagger-ui">'
        '<div class="swagger-ui">Expand all</div></div>'
        '<script type="application/json" id="docs2vault-openapi">'
        + bundle.replace("<", "\\u003c")
        + "</script>"
    )


def texts(*names):
    return {name: (FILES / name).read_text("utf-8") for name in names}


def test_every_operation_is_written(markdown):
    text = markdown(captured(texts("depot.yaml", "box.yaml")), ROOT)
    lines = text.splitlines()
    assert lines[0] == "# Depot API"
    assert [line for line in lines if line.startswith("### ")] == HEADINGS
    assert "| `id` | path | integer | yes |" in lines
    assert "| `weight` | number | In grams. |" in lines
    assert "List the shelves as List&lt;Shelf>" in lines
    assert "Expand all" not in text


def test_reference_that_cannot_be_read_is_named(markdown):
    text = markdown(captured(texts("depot.yaml")), ROOT)
    assert "`box.yaml` could not be read." in text


def test_swagger_2(markdown):
    description = """
swagger: "2.0"
info: {title: Depot API}
paths:
  /shelves:
    post:
      parameters:
        - {name: dry, in: query, type: boolean}
        - {name: body, in: body, schema: {$ref: "#/definitions/Shelf"}}
definitions:
  Shelf: {properties: {name: {type: string}}}
"""
    text = markdown(captured({"api.yaml": description}), ROOT)
    assert "| `dry` | query | boolean |" in text
    assert "**Body:** [Shelf](" in text
    assert "| `name` | string |" in text


@pytest.mark.parametrize("text", [None, "<html>Sign in", "a: [", "[1]"])
def test_what_is_no_description_is_an_error(analyze, text):
    with pytest.raises(PageError, match=r"api\.yaml is not an OpenAPI"):
        analyze(captured({"api.yaml": text}), ROOT)


def test_docsify_and_redoc_are_mirrored_whole(serve, vault):
    files = texts("depot.yaml", "box.yaml")
    state = {"spec": {"data": yaml.safe_load(files["depot.yaml"])}}
    routes = {
        "/book/": '<script src="docsify.js"></script><div id="app"></div>',
        "/book/docsify.js": ROUTER,
        "/api/": '<meta charset="utf-8"><div id="redoc">'
        '<div class="redoc-wrap">Expand all</div></div>'
        f"<script>const __redoc_state = {json.dumps(state)}</script>",
        "/api/box.yaml": files["box.yaml"],
    }
    site = serve(routes=routes)
    vault.run(site.url + "book/", site.url + "api/")

    assert sorted(vault.pages()) == [
        "api/index.md",
        "book/guide/basics.md",
        "book/guide/index.md",
        "book/index.md",
    ]
    assert "[Adding](basics.md#adding)" in vault.text("book/guide/index.md")
    assert "[!IMPORTANT]" in vault.text("book/guide/basics.md")
    lines = vault.text("api/index.md").splitlines()
    assert [line for line in lines if line.startswith("### ")] == HEADINGS
    assert "| `weight` | number | In grams. |" in lines
    assert "no faults" in vault.run("check")
