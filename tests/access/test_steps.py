"""Steps in the browser, and what is wrong with them before it starts."""

import pytest

from tests.support.server import links, page
from utils.errors import ConfigError

CONTROLS = """
<button class=more value=a>More</button>
<button class=more value=b>More</button>
<button id=first>One</button><button>Two</button><input id=query>
<select><option value=1>Old<option value=2>New</select><div id=out></div>
<div style="height: 5000px"></div><div id=end>End</div>
<script>
let tries = 0;
const say = text => out.insertAdjacentHTML('beforeend', `<p>${text}</p>`);
document.onclick = async ({target}) => target.value
  ? say(await (await fetch('part-' + target.value)).text())
  : say('clicked ' + target.textContent);
query.onkeydown = ({key}) => key == 'Enter' && say('asked ' + query.value);
document.onkeyup = ({key}) => key == 'Escape' && say('escaped');
document.querySelector('select').onchange = e =>
  say('chose ' + e.target.value);
new IntersectionObserver(([e]) => e.isIntersecting && say('scrolled'))
  .observe(end);
</script>"""
STEPS = """
rules:
  - match: controls
    before_capture:
      - click: .more
        all: true
      - wait_network
      - click: '#first'
      - click: (//button)[4]
      - fill: {selector: /html/body//input, value: '{{ env.LANG | upper }}'}
      - press: {key: Enter, selector: '#query'}
      - press: Escape
      - select: select
        value: New
      - scroll
      - scroll: h1
      - evaluate: void setTimeout(say, 3100, '<i id=late>late</i>')
      - wait_for: '#late'
      - evaluate: if (++tries < 3) throw 1; say('third')
        retry: 2
      - click: '#banner'
        if_present: '#banner'
      - click: '#nothing'
        timeout: 0.2
        on_error: continue
  - match: moving
    before_capture:
      - goto: SITEtarget.html
  - match: failing
    before_capture:
      - wait_for: '#nothing'
        timeout: 0.2
  - match: hanging
    before_capture:
      - evaluate: new Promise(() => {})
        timeout: 0.1
"""


def test_every_step_and_every_option(serve, vault):
    names = ("controls", "moving", "failing", "hanging")
    site = serve(routes={f"/{n}.html": page(n, CONTROLS) for n in names})
    site.routes |= {
        "/": page("Home", links(*(f"{n}.html" for n in names))),
        "/part-a": "Part A <a href=deep.html>goes on</a>.",
        "/part-b": "Part B.",
        "/deep.html": page("Deep"),
        "/target.html": page("Target"),
    }
    vault.config.write_text(STEPS.replace("SITE", site.url))
    vault.env = {"LANG": "c"}
    printed = vault.run(site.url, exit_code=1)

    text = vault.text("controls.md")
    assert "Part A [goes on](deep.md)." in text
    assert "Part B." in text
    said = "clicked One, clicked Two, asked C, escaped, chose 2, scrolled"
    assert "\n\n".join([*said.split(", "), "*late*", "third"]) in text
    assert "# Target" in vault.text("moving.md")
    outcomes = [
        event["outcome"]
        for event in vault.events("step_finished")
        if "controls" in event["url"]
    ]
    assert outcomes == [*["done"] * 13, "skipped", "failed"]

    assert set(vault.failures()) == {"/failing.html", "/hanging.html"}
    place = "rules[2].before_capture[0] (mirror.yaml line 31)"
    assert f"the step wait_for at {place} failed" in printed
    assert "not done within its timeout (0.1 s)" in printed


def test_changed_steps_take_effect_with_update(serve, vault):
    site = serve(routes={"/": page("Home", CONTROLS)})
    vault.configure(before_capture=[{"click": "#first"}])
    vault.run(site.url)
    vault.configure(before_capture=[{"click": "//button[.='Two']"}])
    vault.run("update")
    assert "clicked Two" in vault.text("index.md")


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        ("clik: a", "exactly one of goto, click, .*; this has clik"),
        ("{click: a, scroll: b}", "this has click, scroll"),
        ("click: #more", "put it in quotes"),
        ("goto: {{ env.HOME }}", "put the value in quotes"),
        ("{fill: a, value: {{ env.HOME }}}", "put the value in quotes"),
        ("fill: a", "required"),
        ("{click: a, retries: 2}", "the nearest is retry"),
        ("{click: a, timeout: 0}", "greater than 0"),
        ("{click: a, on_error: skip}", "'fail' or 'continue'"),
        ("click: a[href", "not a CSS selector"),
        ("click: //a[", "not an XPath expression"),
        ("goto: file:///manual.html", "not an http"),
        ("click: '{{ env.DOCS_UNSET }}'", "DOCS_UNSET is not set"),
        ("click: '{{ env.PATH | nope }}'", "No filter named 'nope'"),
        ("click: '{{ env._read }}'", "unsafe"),
        ("click: '{{ env.PATH.__class__ }}'", "unsafe"),
        ("click: '{{ [].append(1) }}'", "unsafe"),
    ],
)
def test_a_bad_step_is_named_by_its_place(set_up, step, problem):
    place = r"before_capture\[1\]\S* \(config.yaml line 3\): .*"
    with pytest.raises(ConfigError, match=place + problem):
        set_up(f"before_capture:\n- scroll\n- {step}").connect()


@pytest.mark.parametrize(
    ("written", "selector"),
    [
        ("""'a[title="("]'""", 'a[title="("]'),
        ("button:has-text('次へ')", "button:has-text('次へ')"),
        (".//a", "xpath=.//a"),
        ("""'{{ env.DOCS_UNSET | default("b") }}'""", "b"),
    ],
)
def test_selectors_as_people_write_them(set_up, written, selector):
    steps = set_up(f"before_capture:\n- click: {written}").steps
    (placed,) = steps.before_capture("https://docs.invalid/", "")
    assert placed.step.selector == selector


def test_the_users_steps_do_not_displace_a_profiles(set_up):
    steps = set_up("wait_for: h1").steps
    own, *rest = steps.before_capture("https://docs.invalid/", "swagger-ui")
    assert own.step.selector == "h1"
    assert rest[0].place == "profile swagger-ui[0]"
