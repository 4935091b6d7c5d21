"""The same small manual, in each generator's contents files.

No page links to another, so all that is found comes from those files.
"""

import base64
import gzip
import json
import zlib

import pytest

from tests.support.cli import Vault
from tests.support.server import links, serving

TREE = ["Zebra", "Book", "  Yak", "    Xerus", "  Wolf"]
TOPICS = ("z", "y", "x", "w", "lone")


def html(title, head="", body=None, attributes=""):
    if body is None:
        body = f"<h1>{title}</h1><p>All that there is to know of {title}.</p>"
    return (
        f"<!DOCTYPE html><html {attributes}><head><title>{title}</title>"
        f"{head}</head><body>{body}</body></html>"
    )


def manual(head, files, attributes="", start=None):
    """Each title is unlike the label that the contents give the page."""
    pages = {
        f"{name}.html": html(f"Topic {name}", head, attributes=attributes)
        for name in TOPICS
    }
    start = start or html("Home", head, attributes=attributes)
    return {"index.html": start, **pages, **files}


def script(address):
    return f'<script src="{address}"></script>'


def wrapped(xml):
    return f"gXMLBuffer ={json.dumps(xml)};"


def typedoc(pack, prefix=""):
    wolf = {"text": "Wolf", "path": "w.html"}
    xerus = {"text": "Xerus", "path": "x.html"}
    yak = {"text": "Yak", "path": "y.html", "children": [xerus]}
    items = [
        {"text": "Zebra", "path": "z.html"},
        {"text": "Book", "children": [yak, wolf]},
    ]
    data = base64.b64encode(pack(json.dumps(items).encode())).decode()
    head = script("assets/main.js") + script("assets/navigation.js")
    return manual(
        head,
        {"assets/navigation.js": f'window.navigationData = "{prefix}{data}"'},
        start=html(
            "Home",
            head,
            "<div class=tsd-page-title><h1>Home</h1></div><p>All to know.",
        ),
    )


def dokka(part, row):
    def item(link, *below):
        return f"<div class={part}><div class={row}>{link}</div>" + (
            "".join(below) + "</div>"
        )

    return item(
        "<a href=index.html>Home</a>",
        item("<a href=z.html>Ze<wbr>bra</a>"),
        item(
            "<span>Book</span>",
            item("<a href=y.html>Yak</a>", item("<a href=x.html>Xerus</a>")),
            item("<a href=w.html>Wolf</a>"),
        ),
    )


LIST = (
    "<li><a href=z.html>Zebra</a><li><a>Book</a><ul><li><a href=y.html>Yak</a>"
    "<ul><li><a href=x.html>Xerus</a></ul><li><a href=w.html>Wolf</a></ul>"
)
FLARE_SYSTEM = (
    '\ufeff<WebHelpSystem DefaultUrl="y.html" Toc="Data/{}" '
    'SearchDatabase="Data/{}">{}</WebHelpSystem>'
)
OXYGEN_TOPICS = [
    {"title": "<span>Zebra</span>", "href": "z.html", "topics": []},
    {"title": "Book", "href": "javascript:void(0)", "next": "book-1"},
]
OXYGEN_BOOK = {
    "topics": [
        {
            "title": "Yak",
            "href": "y.html",
            "topics": [{"title": "Xerus", "href": "x.html"}],
        },
        {"title": "Wolf", "href": "w.html"},
    ]
}
DOXYGEN_BOOK = (
    'var book = [["Yak", "y.html", [["part", "y.html#a1", null], '
    '["Xerus", "x.html", null]]], ["Wolf", "w.html", null]];'
)
DOXYGEN_TREE = (
    '/* [licence] */ var NAVTREE = [["Project", "index.html", [["Wolf part", '
    '"w.html#a", null], ["Zebra", "z.html", null], ["Book", null, "book"]]]];'
    'var NAVTREEINDEX = ["z.html"];'
)
MDBOOK_ROOT = '<script>var path_to_root = "";</script>'
MDBOOK_LIST = (
    "<ol class=chapter><li><a href=z.html>Zebra</a>"
    "<li class=part-title>Book<li><a href=y.html>Yak</a>"
    "<li><ol><li><a href=x.html>Xerus</a></ol><li><a href=w.html>Wolf</a></ol>"
)
WRITERSIDE_CONTENTS = {
    "topLevelIds": ["Z", "B"],
    "entities": {
        "pages": {
            "W": {"title": "Wolf", "url": "w.html"},
            "X": {"title": "Xerus", "url": "x.html"},
            "Y": {"title": "Yak", "url": "y.html", "pages": ["X"]},
            "B": {"title": "Book", "pages": ["Y", "W"]},
            "Z": {"title": "Zebra", "url": "z.html"},
        }
    },
}
MANUALS = {
    "flare-html5": manual(
        "",
        {
            "Data/HelpSystem.xml": FLARE_SYSTEM.format(
                "Tocs/T.js", "Search.js", ""
            ),
            "Data/Tocs/T.js": "define({numchunks:2,prefix:'T_Chunk',tree:{n:["
            "{i:0,c:1},{i:1,c:1,n:[{i:2,c:0,n:[{i:3,c:0}]},{i:4,c:0}]}]}});",
            "Data/Tocs/T_Chunk0.js": "define({'/w.html':{i:[4],t:['Wolf']},"
            "'/x.html':{i:[3],t:['Xerus']},'/y.html':{i:[2],t:['Yak']}});",
            "Data/Tocs/T_Chunk1.js": "define({'/z.html':{i:[0],t:['Zebra']},"
            "'___':{i:[1],t:['B\\u006fok']}});",
            "Data/Search.js": "define({u:['../lone.html']});",
            "Data/SearchUrl_Chunk0.js": 'define({"../lone.html":0});',
        },
        'data-mc-runtime-file-type=Topic data-mc-path-to-help-system=""',
        html(
            "Shell",
            script("Resources/Scripts/MadCapAll.js"),
            attributes="data-mc-runtime-file-type=Default",
        ),
    ),
    "flare-frames": manual(
        "",
        {
            "Data/HelpSystem.xml": FLARE_SYSTEM.format(
                "Toc.xml", "Search.xml", ""
            ),
            "Data/Toc.xml": '<CatapultToc><TocEntry Title="Zebra" '
            'Link="/z.html"/><TocEntry Title="Book" Chunk="Toc_Chunk1.xml"/>'
            "</CatapultToc>",
            "Data/Toc_Chunk1.xml": '<C><TocEntry Title="Yak" Link="/y.html">'
            '<TocEntry Title="Xerus" Link="/x.html#top"/></TocEntry>'
            '<TocEntry Title="Wolf" Link="/w.html"/></C>',
            "Data/Search.xml": '<index><urls><Url Source="../lone.html"/>'
            "</urls></index>",
        },
        "MadCap:RuntimeFileType=Topic MadCap:PathToHelpSystem=./",
        html(
            "Shell",
            attributes="MadCap:RuntimeFileType=Default "
            "MadCap:PathToHelpSystem=./",
        ),
    ),
    "robohelp-2019": manual(
        script("whxdata/projectsettings.js"),
        {
            "whxdata/toc.new.js": '(function() { var toc = [{"name":"Zebra",'
            '"url":"z.html"},{"name":"Book","key":"toc1"}]; load(toc) })();',
            "whxdata/toc1.new.js": 'var toc = [{"name":"Yak","url":"y.html",'
            '"key":"toc2"},{"name":"Wolf","url":"w.html"}];',
            "whxdata/toc2.new.js": 'var toc = [{"ref":"merged/a"}];',
            "merged/a/whxdata/toc.new.js": 'var toc = [{"name":"Xerus",'
            '"url":"../../x.html"}];',
            "whxdata/search_topics.js": "rh._.exports("
            + json.dumps('{"0":{"relUrl":"lone.html"}}')
            + ")",
        },
        start=html(
            "Shell",
            script("whxdata/projectsettings.js"),
            "<p>Help</p><iframe name=rh_default_topic_frame_name></iframe>",
        ),
    ),
    "robohelp-11": manual(
        script("template/scripts/XmlJsReader.js"),
        {
            "whxdata/toc.js": wrapped(
                '<data><item name="Zebra" url="z.html"/>'
                '<book name="Book" src="toc1.js"/></data>'
            ),
            "whxdata/toc1.js": wrapped(
                '<data src="toc.js"><book name="Yak" url="y.html"><item '
                'name="Xerus" url="x.html"/></book><item name="Wolf" '
                'url="w.html"/></data>'
            ),
            "whxdata/topictableindex_xml.js": wrapped('<cki><ck fm="A"/>'),
            "whxdata/topictable_0_xml.js": wrapped('<di rd="lone.html|L"/>'),
        },
    ),
    "robohelp-webhelp": manual(
        script("whver.js"),
        {
            "whxdata/whtoc.xml": '<toc root="whtdata0.xml"/>',
            "whxdata/whtdata0.xml": '<tocdata><item name="Zebra" url="z.html"'
            '/><book name="Book"><chunk name="Book" ref="whtdata1.xml"/>'
            "</book></tocdata>",
            "whxdata/whtdata1.xml": '<tocdata><book name="Yak" url="y.html">'
            '<item name="Xerus" url="x.html"/></book><item name="Wolf" '
            'url="w.html"/></tocdata>',
            "whxdata/topictableindex.xml": '<cki><ck fm="A"/></cki>',
            "whxdata/topictable_0.xml": '<ck><di rd="lone.html|Lone"/></ck>',
        },
    ),
    "helpmanual-3": manual(
        "<link rel=stylesheet href=./css/hmwebhelp_main.css>",
        {
            "js/hmcontent.js": 'hmLoadTOC({items:[{cp:"Zebra",hf:"z.html"},'
            '{cp:"Book",hf:"",items:[{cp:"Yak",hf:"y.html",items:[{cp:"Xerus",'
            'hf:"x.html"}]},{cp:"Wolf",hf:"w.html",rf:null}]}]})',
            "zoom_pageinfo.js": 'pagedata = [["./lone.html","Lone","Text"]];',
        },
    ),
    "helpmanual-frames": manual(
        script("helpman_topicinit.js"),
        {
            "hmcontent.htm": html(
                "Contents", script("helpman_settings.js"), f"<ul id=toc>{LIST}"
            ),
            "zoom_pageinfo.js": 'pagedata = [["./lone.html","Lone","Text"]];',
        },
        start=html(
            "Shell",
            script("helpman_navigation.js"),
            "<p>Help</p><iframe src=hmcontent.htm></iframe>",
        ),
    ),
    "oxygen-responsive": manual(
        "<meta name=wh-path2root content=''>"
        "<link rel=stylesheet href=./oxygen-webhelp/app/topic-page.css>",
        {
            "oxygen-webhelp/app/nav-links/json/nav-links.js": "define("
            + json.dumps({"topics": OXYGEN_TOPICS})
            + ");",
            "oxygen-webhelp/app/nav-links/json/book-1.js": "navlinks = "
            + json.dumps({"book-1": OXYGEN_BOOK}),
            "oxygen-webhelp/app/search/index/htmlFileInfoList.js": "define("
            'function () { return ["lone.html@@@Lone@@@Text"] });',
        },
    ),
    "oxygen-classic": manual(
        script("oxygen-webhelp/resources/js/log.js"),
        {
            "toc.html": html(
                "Contents",
                script("oxygen-webhelp/resources/js/toc.js"),
                f"<div id=splitterContainer><div id=tree><ul>{LIST}",
            ),
            "oxygen-webhelp/search/htmlFileInfoList.js": 'fil["0"]= '
            '"lone.html@@@Lone@@@Text";',
        },
    ),
    "docfx-html": manual(
        "<meta property=docfx:navrel content=toc.html>",
        {
            "toc.html": "<ul><li><a href=z.html>Zebra</a>"
            "<li><a href=y.html name=book/toc.html>Book</a></ul>",
            "book/toc.html": "<ul><li><a href=../y.html>Yak</a><ul><li>"
            "<a href=../x.html>Xerus</a></ul><li><a href=../w.html>Wolf</a>",
        },
    ),
    "docfx-json": manual(
        "<meta name=docfx:tocrel content=toc.json>",
        {
            "toc.json": '{"items":[{"name":"Zebra","href":"z.html"},{"name":'
            '"Book","items":[{"name":"Yak","href":"y.html","items":[{"name":'
            '"Xerus","href":"x.html"}]},{"name":"Wolf","href":"w.html"}]}]}'
        },
    ),
    "doxygen-new": manual(
        "<meta name=generator content=Doxygen>"
        + script("navtreedata.js")
        + script("navtree.js"),
        {"navtreedata.js": DOXYGEN_TREE, "book.js": DOXYGEN_BOOK},
    ),
    "doxygen-old": manual(
        "<link rel=stylesheet href=doxygen.css>" + script("navtree.js"),
        {"navtree.js": DOXYGEN_TREE, "book.js": DOXYGEN_BOOK},
    ),
    "doxygen-tabs": manual(
        "<meta name=generator content=Doxygen>" + script("menudata.js"),
        {
            "menudata.js": 'var menudata={children:[{text:"Zebra",url:"z.html"'
            '},{text:"Book",url:"y.html",children:[{text:"Yak",url:"y.html",'
            'children:[{text:"Xerus",url:"x.html"}]},{text:"Wolf",url:"w.html"'
            "}]}]}"
        },
    ),
    "mdbook-new": manual(
        MDBOOK_ROOT + script("toc-1a2b.js"),
        {"toc.html": f"<body class=sidebar-iframe-inner>{MDBOOK_LIST}"},
    ),
    "mdbook-old": manual(
        MDBOOK_ROOT,
        {"print.html": html("The whole book")},
        start=html(
            "Home",
            MDBOOK_ROOT,
            f"<nav>{MDBOOK_LIST}</nav><a href=print.html>Print</a>"
            "<main><h1>Home</h1><p>Welcome to the book.</p></main>",
        ),
    ),
    "dokka-1": manual(
        script("scripts/navigation-loader.js"),
        {"navigation.html": dokka("sideMenuPart", "overview")},
    ),
    "dokka-2": manual(
        script("scripts/navigation-loader.js"),
        {
            "navigation.html": "<div class=sideMenu>"
            + dokka("toc--part", "toc--row")
        },
    ),
    "writerside": manual(
        script("/writerside/apidoc/6/app.js"),
        {"HelpTOC.json": json.dumps(WRITERSIDE_CONTENTS)},
    ),
    "typedoc-new": typedoc(zlib.compress),
    "typedoc-old": typedoc(gzip.compress, "data:application/gzip;base64,"),
}
WITH_SEARCH = ("flare", "robohelp", "helpmanual", "oxygen")
WITH_SHELL = (
    "flare-html5",
    "flare-frames",
    "robohelp-2019",
    "helpmanual-frames",
)


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    routes = {
        # Pages with the same text would be copies of each other.
        f"/{name}/{path}": body.replace("to know", f"to know in {name}")
        for name, files in MANUALS.items()
        for path, body in files.items()
    }
    portal = "<h1>Manuals</h1>" + links(*(f"{name}/" for name in MANUALS))
    vault = Vault(tmp_path_factory.mktemp("contents") / "mirror")
    vault.configure(render="never")
    with serving(routes=routes | {"/": html("Manuals", body=portal)}) as site:
        vault.printed = vault.run(site.url)
    return vault


def titles(nodes, depth=0):
    for node in nodes:
        yield "  " * depth + node["title"]
        yield from titles(node["children"], depth + 1)


@pytest.mark.parametrize("name", MANUALS)
def test_every_page_in_the_order_groups_and_words_of_the_menu(mirror, name):
    (root,) = json.loads((mirror.output / "navigation_tree.json").read_bytes())
    (own,) = (n for n in root["children"] if n["title"] == f"to {name}/")
    unlisted = ["Topic lone"] * name.startswith(WITH_SEARCH)
    assert list(titles(own["children"])) == TREE + unlisted
    assert (f"{name}/index.md" in mirror.pages()) != (name in WITH_SHELL)


def test_nothing_is_missed_and_rebuild_gives_the_same(mirror):
    assert not mirror.failures()
    assert "incomplete" not in mirror.printed
    before = mirror.files()
    mirror.run("rebuild")
    assert mirror.files() == before


def test_an_update_follows_contents_that_were_renamed(serve, vault):
    def publish(name, *topics):
        entries = (f'<TocEntry Title="{t}" Link="/{t}.html"/>' for t in topics)
        system = FLARE_SYSTEM.format(name, "None.xml", "")
        site.routes = {f"/{k}": v for k, v in MANUALS["flare-frames"].items()}
        del site.routes["/Data/Toc.xml"]
        site.routes["/Data/HelpSystem.xml"] = system
        site.routes[f"/Data/{name}"] = f"<Toc>{''.join(entries)}</Toc>"

    site = serve()
    vault.configure(render="never")
    publish("Old.xml", "z", "y", "x", "w")
    vault.run(site.url)
    publish("New.xml", "x", "z", "y")
    del site.routes["/w.html"]
    vault.configure(render="never", limits={"max_removed_share": 1})
    assert "incomplete" not in vault.run("update")
    (root,) = json.loads((vault.output / "navigation_tree.json").read_bytes())
    assert list(titles(root["children"])) == ["x", "z", "y"]


def test_a_profile_without_its_contents_files_finds_as_much(serve, vault):
    """Each manual has lost its data files. A menu script of its own names one
    page, and a page that the profile skips leads to another."""
    helpers = {
        "robohelp-webhelp": "whgdata/whnvp30.htm",
        "oxygen-classic": "oxygen-webhelp/noscript.html",
        "flare-frames": "plain.html",
    }
    routes = {}
    for name, helper in helpers.items():
        topics = MANUALS[name]
        more = script("side.js") + f'<iframe src="{helper}"></iframe></body>'
        menu = f'<base target=main><a href="/{name}/x.html">Xerus</a>'
        files = {
            "index.html": topics["z.html"].replace("</body>", more),
            "side.js": 'add("Yak", "y.html")',
            helper: menu + "Choose a topic." * (helper != "plain.html"),
            "y.html": topics["y.html"],
            "x.html": topics["x.html"],
        }
        routes |= {
            f"/{name}/{path}": body.replace("to know", f"to know in {name}")
            for path, body in files.items()
        }
    portal = html("Manuals", body=links(*(f"{name}/" for name in helpers)))
    vault.configure(render="never")
    vault.run(serve(routes=routes | {"/": portal}).url)
    pages = {f"{m}/{p}.md" for m in helpers for p in ("index", "x", "y")}
    assert set(vault.pages()) == {"index.md", *pages}
    vault.run("rebuild")
    assert set(vault.pages()) == {"index.md", *pages}
