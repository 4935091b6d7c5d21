"""A page of the sample finds by its index what a scan of the page finds."""

import pytest

from extractor.dom.links import LinkResolver
from extractor.dom.parsing import parse_html
from extractor.dom.selecting import select
from extractor.generators.profile import Profile
from extractor.template.sample_page import SamplePage

PAGE = """<div id=top class="box wide"><h1>Valves</h1><p class=lead>Close it.
</p><div class=box><a name=seal></a><p>Check the <b>seal</b>.</p></div></div>
<p id=seal class="lead 注">Open it.</p><p data-kind=note>Slowly.</p>"""


@pytest.fixture(scope="module")
def page():
    document = parse_html(PAGE)
    resolver = LinkResolver(document, "https://docs.example/")
    return SamplePage(document.find("body"), resolver, Profile("any"), False)


@pytest.mark.parametrize(
    "css",
    [
        "p",
        ".box",
        "p.注",
        "#top > p",
        "div.box p",
        "h1 + p",
        "h1 ~ .box",
        "body > p:nth-of-type(2)",
        "div:has(> h1)",
        'p[data-kind="note"]',
        'p:contains("Check")',
        "b, h1",
        "#top > *",
    ],
)
def test_a_selector_matches_the_same_elements_in_order(page, css):
    assert page.select(css) == select(page.document, css) != []


def test_a_fragment_leads_to_the_first_element_of_its_name(page):
    assert {name: e.tag for name, e in page.anchors.items()} == {
        "top": "div",
        "seal": "a",
    }
