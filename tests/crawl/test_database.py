"""A database that cannot be used is named, and left as it is."""

import pytest

from tests.support.server import page


@pytest.fixture
def database(serve, vault):
    vault.run(serve(routes={"/": page("Home")}).url)
    return vault.root / "data/metadata.db"


def test_a_newer_damaged_or_foreign_database(database, vault):
    whole = database.read_bytes()
    for data, said in [
        (whole[:60] + (99).to_bytes(4) + whole[64:], "newer docs2vault"),
        (whole[:68] + bytes(4) + whole[72:], "another program's"),
        (b"not a database" * 99, "damaged"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-20_000] + b"\xff" * 20_000, "damaged"),
    ]:
        database.write_bytes(data)
        assert said in vault.run(exit_code=1)
        assert database.read_bytes() == data


def test_a_command_in_a_folder_with_no_mirror(vault):
    assert "no mirror" in vault.run("status", exit_code=1)
    assert not vault.root.exists()
