"""What `status` says of a mirror that lacks many pages."""

from tests.support.server import Reply, links, page, redirect


def test_status_counts_by_cause_and_does_not_say_whole(serve, vault):
    missing = [f"gone{n}.html" for n in range(20)]
    moved = [f"moved{n}.html" for n in range(14)]
    routes = {f"/d/{name}": redirect("/d/old/" + name) for name in moved}
    routes["/d/gone0.html"] = Reply(status=410)
    routes["/d/"] = page("Home", links("a.html", *missing, *moved))
    site = serve(routes=routes | {"/d/a.html": page("A")})
    vault.configure(render="never", exclude="/old/")
    vault.run(site.url + "d/")

    status = vault.run("status")
    assert "2 pages, 20 linked pages missing on the site" in status
    assert "whole" not in status
    assert "19 URLs: HTTP 404" in status
    assert "gone0.html: HTTP 410" in status
    assert status.count("/d/gone") <= 5
    full = vault.run("status", "--all")
    assert all(f"/d/{name}:" in full for name in (*missing, *moved))
