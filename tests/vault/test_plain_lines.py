"""Markdown back to text, line for line."""

import pytest

from storage.vault.plain_text.lines import plain_line, plain_lines


def test_each_word_stays_on_its_line():
    markdown = (
        '<a id="x"></a>\n\n# 見出し \\* &amp;\n\n> [!NOTE]\n'
        "> **太字**&#10;と\n\n"
        "| a | b |\n|--|--|\n| `c` | d<br>e |\n\n- item ^id-1\n  ```java\n"
        "  List<T> a;\n\n  x ^y\n  ```\n\n<table>\n<tr><td>f</td>\n"
        "\t<td rowspan=2>g&lt;</td></tr></table>\n\n`put()`\n---\n\n##\n"
    )
    lines, headings = plain_lines(markdown)
    assert {at: line for at, line in enumerate(lines) if line} == {
        2: "見出し * &",
        5: "太字 と",
        7: "a | b",
        9: "c | d e",
        11: "item",
        13: "List<T> a;",
        15: "x ^y",
        19: "f",
        20: "g<",
        22: "put()",
    }
    assert headings == [(2, 1, False), (22, 2, True), (25, 2, False)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("    - [![図](a.png)](b.md) を**見る**", "図 を見る"),
        ("| `a` | b |", "a | b"),
        ('<bean id="a"/>', '<bean id="a"/>'),
        ("<td>1 &lt; 2</td>", "1 < 2"),
        ("```java", ""),
    ],
)
def test_a_line_without_its_page(line, words):
    assert plain_line(line) == words
