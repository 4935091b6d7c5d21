"""The signs of a wrong manual, in the run's summary and in `check`."""

import json

from tests.support.server import links

TOPICS = "pumps valves gauges hoses filters motors".split()


def chapter(topic):
    prose = "".join(
        f"<p>Rule {n} for {topic}: check the {topic} at hour {n}, and write "
        f"down what the {topic} show.</p>"
        for n in range(70)
    )
    title = "Care" if topic in TOPICS[:3] else f"About {topic}"
    return (
        f"<title>{title}</title><main><h1>{title}</h1>{prose}"
        "<p class=offer>Order your spare parts from our shop today.</p></main>"
        "<div class=end>Made by the Plant Company, Osaka.</div>"
    )


def test_a_wrong_manual_is_named_with_the_reasons(serve, vault):
    routes = {f"/{topic}.html": chapter(topic) for topic in TOPICS}
    front = chapter("all") + links(*routes)
    site = serve(routes=routes | {"/": front})
    vault.configure(keep_selectors=".offer", treat_as={"h1": "title"})
    summary = vault.run(site.url)
    report = json.loads(vault.run("check", "--json"))
    assert {w["kind"]: w["reason"] for w in report["warnings"]} == {
        "shared-title": "3 of 7 pages share the title “Care”",
        "repeated-block": "“Order your spare parts from our shop today.” "
        "still stands on 7 of 7 pages",
        "no-headings": "7 of 7 pages are long and have no heading below the "
        "title",
    }
    printed = vault.run("check")
    for warning in report["warnings"]:
        line = f"  About all: {warning['reason']}\n"
        assert line in summary
        assert line in printed
    (drop,) = [d for d in report["template_drops"] if "end" in d["selector"]]
    assert drop["text"] == "Made by the Plant Company, Osaka."
    assert summary.count(drop["text"]) == printed.count(drop["text"]) == 1
    assert printed.endswith("no faults, 3 warnings.\n")
