"""Javadoc's standard doclet, from 6 on."""

from extractor.generators.profile import IndexFile, IndexPage, Profile
from utils.records.tasks import WATCHED

# Javadoc 9 brought the search box, and with it this variable.
_WITH_SEARCH = r"^inline .*\bpathtoroot\b"
_WITHOUT_SEARCH = r"(?s)\A(?!.*\bpathtoroot\b)"
# An author's own files stand in doc-files, under any name.
_GENERATED = r"^(?!.*/doc-files/).*/"

JAVADOC = Profile(
    name="javadoc",
    reads_sheets=False,
    marks=(r"^generator javadoc", r"^inline .*\bpathtoroot\s*="),
    detect=(
        "div.topNav > a[name^=navbar], div.topNav > a[id^=navbar]",
        "body > div.indexContainer, body > main > div.indexContainer",
        "frame[name=classFrame]",
        # Built with no navigation bar; and Javadoc 6.
        "body > div.contentContainer ul.blockList",
        "tr.TableHeadingColor",
    ),
    content=(
        "main",
        "body > div.header, body > div.contentContainer, "
        "body > div.constantValuesContainer, "
        "body > div.serializedFormContainer, "
        "body > div.classUseContainer, body > div.sourceContainer",
    ),
    chrome=("nav.toc, footer[role=contentinfo]",),
    index_pages=(
        IndexPage(
            _GENERATED + r"(all(classes|packages)(-[a-z]+)?|index-(all|\d+)"
            r"|help-doc|(overview|package|module)-(type-)?(frame|tree)"
            r"|(deprecated|new|preview|restricted)-list)\.html$"
        ),
        IndexPage(r"/search\.html$", "body.search-page"),
    ),
    skip=(r"/class-use/", r"/src-html/", r"/package-use\.html$"),
    root=(
        r"^inline .*?\bpathtoroot\s*=\s*\"([^\"]*)\"",
        r"^link ((?:\.\./)*)stylesheet\.css$",
    ),
    index_files=(
        IndexFile("element-list", "javadoc-packages", _WITH_SEARCH),
        IndexFile("allclasses-index.html", "page", _WITH_SEARCH),
        IndexFile("member-search-index.js", WATCHED, _WITH_SEARCH),
        IndexFile("package-list", "javadoc-packages", _WITHOUT_SEARCH),
        IndexFile("allclasses-noframe.html", "page", _WITHOUT_SEARCH),
    ),
    idle_scripts=(
        r"^script (\.\./)*(script-files/)?script\.js$",
        r"^script (\.\./)*(jquery|script-dir|script-files)/[\w./-]+\.js$",
        r"^inline (<!-- )?(try \{ )?if \(location\.href\.indexOf\('is-ext",
        r"^inline (<!-- )?allClassesLink = ",
        # The frameset shows the page that its query names.
        r"^inline (<!-- )?(tmpT|t)argetPage = ",
        r"^inline (var|const) (evenRowColor|pathtoroot|methods|data) = "
        r"[^()]*(loadScripts\(document, 'script'\);( initTheme\(\);)?)?$",
    ),
    stock_scripts=(r"^script (.*/)?(search(-page)?|\w+-search-index)\.js$",),
)
