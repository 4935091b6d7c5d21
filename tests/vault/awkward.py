"""A site whose names and titles mean something to one consumer or another."""

from html import escape
from urllib.parse import quote

from tests.support.cli import PNG
from tests.support.server import page

SITE_NAME = 'A "site": <b>&amp; `${x}` @title@ {{ y }} \\ #1'
TITLES = {
    "_modules/a.html": "List<String> & Map<K, V>",
    "_private.html": "*stars* _under_ **bold** `code` ~~gone~~",
    ".hidden/b.html": "[link](x.md) ![i](y.png) [[wiki]] [^1]",
    ".dotted.html": 'key: "value" # it\'s - [a, b] {c: d}',
    "with space/a b (1).html": "</title><script>window.ran = 1</script>",
    "日本語/手順 その１.html": "「手順」　その①：**設定**",
    "both/index.html": "${process.exit(1)} `${1}` {{ 1 / 0 }} {% raw %}",
    "both/README.html": "import x from 'y'",
    "both.html": "1. not a list",
    "both/both.html": "- neither",
    "readme.html": "true",
    "01-intro.html": "2024",
    "intro.html": "$5 and $10 ==m== %%c%% #tag ^id",
    "100%.html": "ends in a backslash \\",
    "a&b+c'd;e=f@g!.html": "!!! note :smile: ::: <!-- c -->",
    "SUMMARY.html": "&lt;twice&gt; &copy;",
    "v1.2/x.y.html": "https://example.com/a_b www.example.com",
    "templates/(group)/{id}.html": "Same",
    "node_modules/a$b~c,d.html": "Same",
}


def routes():
    def link(name, fragment=""):
        return f'<a href="/{quote(name)}{fragment}">{escape(TITLES[name])}</a>'

    names = list(TITLES)
    menu = "".join(f"<li>{link(name)}" for name in names)
    site = {"/index.html": page(escape(SITE_NAME), f"<ul>{menu}</ul>")}
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        image = f"/{name.removesuffix('.html')}.png"
        site[image] = PNG
        site[f"/{name}"] = page(
            escape(TITLES[name]),
            f'<h2 id="part">More on {escape(TITLES[name])}</h2>'
            f"<p>See {link(other, '#part')} and this picture: "
            f'<img src="{quote(image)}" alt="shown"></p>',
        )
    return site
