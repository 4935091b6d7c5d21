"""Text that goes missing on the way to Markdown is reported."""

import pytest

from extractor.converter import MarkdownConverter


@pytest.fixture(scope="module")
def faulty():
    """A converter with one more rewrite, which takes out marked elements."""

    def remove(content):
        for element in content.with_class("lose"):
            element.drop_tree()
        content.discard(*content.with_class("discard"))

    converter = MarkdownConverter({"faulty": remove})
    yield converter
    converter.close()


@pytest.mark.parametrize(
    ("html", "lost"),
    [
        ("<p>Kept.<p class=lose>Back up first.", "Back up first."),
        ("<p>保存します。<p class=lose>保存しません。", "保存しません。"),
        ("<p>Said twice.<p class=lose>Said twice.", "Said twice."),
        ("<table><tr><td>port<td class=lose>8080</table>", "8080"),
        ("<pre>rm <b class=lose>--force</b> a</pre>", "--force"),
    ],
)
def test_lost_text_is_quoted(html, lost, faulty, content):
    assert faulty.convert(content(html)).lost_text == (lost,)


def test_text_that_pandoc_drops_is_lost_too(converter, convert, monkeypatch):
    write = converter.pandoc.write
    monkeypatch.setattr(
        converter.pandoc,
        "write",
        lambda blocks, _: write([b for b in blocks if "Second" not in str(b)]),
    )
    assert convert("<p>First<p>Second").lost_text == ("Second",)


@pytest.mark.parametrize(
    "html",
    [
        "<p>Kept.<p class=discard>Copy to clipboard",
        "<p>one<span>word</span> and <b>half</b>bold",
        "<p>行を\nまたぐ文。",
    ],
)
def test_nothing_else_is_reported(html, faulty, content):
    assert faulty.convert(content(html)).lost_text == ()
