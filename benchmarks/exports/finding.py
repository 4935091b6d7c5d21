"""Look for terms drawn from a mirror's headings and inline code."""

import argparse
import io
import json
import random
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import lxml.html

import main as product
from benchmarks.exports.site import build, export, visiting

_HEADINGS = ".//h1 | .//h2 | .//h3 | .//h4 | .//h5 | .//h6"
_ADDED = ".//footer | .//*[@class='headerlink' or @class='page-contents']"
# A menu, or a second copy of the only manual's front page.
_HOME = "index.md"


class Term(NamedTuple):
    """`path` is the page that it was drawn from."""

    text: str
    path: str
    is_heading: bool


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _read_site(site: Path) -> tuple[dict[str, str], list[Term]]:
    """Each page's text and all terms, from the HTML and not from an index."""
    texts, terms = {}, []
    parser = lxml.html.HTMLParser(encoding="utf-8")
    for file in [
        site / "index.html",
        *sorted(site.glob("markdown/**/*.html")),
    ]:
        path = file.relative_to(site).with_suffix(".md").as_posix()
        (article,) = lxml.html.parse(file, parser).xpath("//article")
        for added in article.xpath(_ADDED):
            added.drop_tree()
        texts[path] = _spaced(article.text_content())
        for each in article.xpath(f"{_HEADINGS} | .//code[not(../self::pre)]"):
            if path != _HOME and (text := _spaced(each.text_content())):
                terms.append(Term(text, path, each.tag != "code"))
    return texts, terms


def _draw(terms: list[Term], chance: random.Random) -> list[Term]:
    """A hundred different ones, or all that there are."""
    distinct = list({term.text: term for term in terms}.values())
    return chance.sample(distinct, min(len(distinct), 100))


def _command(mirror: Path, words: str) -> list[dict[str, Any]]:
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        product.main(["--json", "--dir", str(mirror), "search", "--", words])
    hits: list[dict[str, Any]] = json.loads(out.getvalue())
    return hits


def _report(claim: str, results: dict[Term, bool]) -> None:
    print(f"{sum(results.values()):3} of {len(results)}  {claim}")
    for term in results:
        if not results[term]:
            print(f"{'':12}missed {term.text!r} of {term.path}")


def _measure(mirror: Path, site: Path, seed: int) -> None:
    texts, terms = _read_site(site)
    chance = random.Random(seed)
    headings = _draw([each for each in terms if each.is_heading], chance)
    code = _draw([each for each in terms if not each.is_heading], chance)
    drawn = (headings[: max(50, 100 - len(code))] + code)[:100]
    holders = {
        term: {path for path, text in texts.items() if term.text in text}
        for term in drawn
    }
    with visiting(site) as visitor:
        visitor.arrive()
        shown = {term: visitor.search(term.text)[:3] for term in drawn}
    _report(
        "the site shows a page that holds it among its first three",
        {
            term: any(
                page.removesuffix(".html") + ".md" in holders[term]
                for page in shown[term]
            )
            for term in drawn
        },
    )
    hits = {term: _command(mirror, term.text) for term in {*drawn, *headings}}
    _report(
        "`search` finds every page that holds it",
        {
            t: holders[t] - {_HOME} <= {hit["path"] for hit in hits[t]}
            for t in drawn
        },
    )
    _report(
        "`search` gives a heading's own section among its first three",
        {
            term: any(
                hit["path"] == term.path
                and [*map(_spaced, hit["heading_path"][-1:])] == [term.text]
                for hit in hits[term][:3]
            )
            for term in headings
        },
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--site", type=Path, help="its site, if built already")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.site:
            print(f"export  {export(options.mirror, Path(folder))}")
            print(f"build   {build(Path(folder))}")
        site = options.site or Path(folder, "site")
        _measure(options.mirror, site, options.seed)


main()
