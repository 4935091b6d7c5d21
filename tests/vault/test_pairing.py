"""Which old page is which new page."""

from tests.support.prose import sentence
from utils.pairing import PageText, pair_pages


def text(topic, count=4):
    return "\n\n".join(sentence(f"{topic}-{n}") for n in range(count))


def at(address, title, body=None):
    return PageText(address, title, text(title) if body is None else body)


def test_text_outweighs_title_and_address():
    old = [at(f"h/{n}", f"Chapter {n}", text(n)) for n in range(3)]
    new = [at(f"h/{n}", f"Chapter {n}", text(n - 1)) for n in range(4)]
    assert pair_pages(old, new) == {f"h/{n}": f"h/{n + 1}" for n in range(3)}


def test_a_rewritten_page_is_known_by_title_and_address_together():
    old = [at("h/a", "Backup"), at("h/b", "Mail"), at("h/c", "Jobs")]
    new = [
        at("h/a", "2. Backup", text("x")),
        at("h/other", "Mail", text("y")),
        at("h/c", "Security"),
    ]
    assert pair_pages(old, new) == {"h/a": "h/a"}


def test_a_page_that_was_split_stays_itself():
    first, *rest = text("Backup").split("\n\n")
    new = [at("h/a", "Backup", first), at("h/b", "Details", "\n".join(rest))]
    assert pair_pages([at("h/a", "Backup")], new) == {"h/a": "h/a"}


def test_text_that_every_page_has_pairs_nothing():
    def body(topic):
        return text("notice", 12) + "\n\n" + sentence(topic)

    neighbours = [body(n) for n in range(8)]
    old = [at("h/a", "Open", body("a"))]
    for title in ("Close", "Open"):
        new = [at("h/b", title, body("b"))]
        assert pair_pages(old, new, neighbours=neighbours) == {}


def test_pages_that_differ_in_their_numbers_are_different():
    old, new = (
        [at(f"h/{n}", f"Error {n}", f"{text('cause')}\n\nThe code is {n}.")]
        for n in (101, 102)
    )
    assert pair_pages(old, new) == {}


def test_a_rewritten_page_moves_with_its_folder():
    old = [at("h/v1/a", "Backup"), at("h/v1/b", "Mail")]
    new = [at("h/v2/a", "Backup"), at("h/v2/b", "Mail", text("new"))]
    assert pair_pages(old, new) == {"h/v1/a": "h/v2/a", "h/v1/b": "h/v2/b"}


def test_a_page_that_moves_while_each_sentence_changes():
    old = [
        at("h/a", "設定", "版8では、設定ファイルを共有フォルダに置きます。")
    ]
    new = [
        at("h/b", "設定", "版9では、設定ファイルを共有フォルダに置きます。")
    ]
    assert pair_pages(old, new) == {"h/a": "h/b"}
