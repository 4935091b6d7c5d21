"""A template that is learnt from a manual gives back its content exactly."""

import pytest

from extractor.analyzer import PageAnalyzer
from extractor.converter import MarkdownConverter
from extractor.generators import BUILTIN_PROFILES
from tests.extraction.themes import Manual
from utils.records.analysis import ExtractOptions, ManualContext, Source

ROOT = "docs.example/"


@pytest.fixture(scope="module")
def convert(markdown_of):
    """Learns from some pages, and gives the Markdown of each."""
    converter = MarkdownConverter()
    analyzer = PageAnalyzer(BUILTIN_PROFILES, converter)

    def run(pages, sample=None, **settings):
        def source(name):
            return Source(f"https://{ROOT}{name}", pages[name].encode())

        options = ExtractOptions(**settings)
        taught = [(source(name), options) for name in sample or pages]
        context = ManualContext({ROOT: analyzer.learn(taught, {ROOT})})
        return {
            name: markdown_of(analyzer.analyze(source(name), options, context))
            for name in pages
        }

    yield run
    converter.close()


@pytest.mark.parametrize(
    "seed",
    [
        *range(12),
        *(pytest.param(n, marks=pytest.mark.sweep) for n in range(12, 300)),
    ],
)
def test_content_comes_back_from_any_theme(seed, convert, markdown):
    manual = Manual(seed)
    for name, found in convert(manual.pages).items():
        url, plain = f"https://{ROOT}{name}", manual.plain[name]
        assert found == markdown(plain, url, content_selectors=("body",)), name
