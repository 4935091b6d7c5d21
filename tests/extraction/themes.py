"""Invented manuals in invented themes, with no word that the product knows."""

import random

ALPHABETS = {
    "latin": (
        "ba ko mi tu ren sol vid ga pe lun dor fi zet ho".split(),
        " ",
        ".",
    ),
    "japanese": ("棚倉庫荷港船箱帳票便積降運検品番区域", "", "。"),
    "cyrillic": ("ба ко ми ту рен сол вид га пе лун дор".split(), " ", "."),
    "korean": ("가나다라마바사아자차카타파하고노도로", " ", "."),
}
PLACES = {
    "logo": ("header", "above"),
    "menu": ("header", "left", "right"),
    "trail": ("header", "above"),
    "banner": ("header", "above", "below", "after", "between"),
    "edit": ("above", "below", "after", "footer"),
    "feedback": ("after", "right", "footer"),
    "pager": ("above", "after", "footer"),
    "version": ("footer", "after"),
    "to_top": ("sections",),
    "spacer": ("left", "above", "after", "footer"),
}


class Manual:
    """`pages` maps each file's name to its HTML, and `plain` to the same
    content with no theme around it."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.letters, self.gap, self.stop = chance.choice(
            list(ALPHABETS.values())
        )
        self.site = self.words(3)
        self.files = ["index.html"]
        self.files += [
            f"{self.name()}.html" for _ in range(chance.randint(3, 11))
        ]
        self.titles = [self.words(2) for _ in self.files]
        self.titles[1] += " - " + self.words(1)
        self.skeleton = chance.choice(("columns", "table", "flat", "main"))
        self.heading = chance.choice(("h1", "h1", "h2", "div"))
        self.title_is_in_header = chance.random() < 0.2
        self.title_tag = chance.choice(
            ("{0} | {1}", "{1} :: {0}", "{1}", "{0}")
        )
        self.places = {
            part: chance.choice(places)
            for part, places in PLACES.items()
            if chance.random() < 0.65
        }
        roles = (
            *PLACES,
            "title",
            "page",
            "top",
            "left",
            "text",
            "right",
            "end",
        )
        self.names = {role: self.attribute(role) for role in roles}
        self.labels = [self.words(2) for _ in range(6)]
        self.sentences = [self.sentence() for _ in range(3)]
        self.pages, self.plain = {}, {}
        for at, file in enumerate(self.files):
            sections = self.content(at)
            self.pages[file] = self.themed(at, sections)
            self.plain[file] = f"<h1>{self.titles[at]}</h1>{''.join(sections)}"

    def name(self):
        return "".join(self.random.choices("qxzjvkw", k=6))

    def attribute(self, role):
        is_single = (
            role not in ("to_top", "spacer") and self.random.random() < 0.4
        )
        return f'{"id" if is_single else "class"}="{self.name()}"'

    def words(self, count):
        made = (
            "".join(self.random.choices(self.letters, k=3))
            for _ in range(count)
        )
        return self.gap.join(made).capitalize()

    def sentence(self):
        return self.words(self.random.randint(6, 14)) + self.stop

    def link(self, at):
        return f'<a href="{self.files[at]}">{self.titles[at]}</a>'

    def content(self, at):
        """Some of it repeats, and is content all the same."""
        chance, count = self.random, len(self.files)
        section = "h3" if self.heading == "h2" else "h2"
        first = f"<p>{self.sentence()}</p>"
        if at == 0:
            entries = "".join(
                f"<li>{self.link(n)}</li>" for n in range(1, count)
            )
            return [f"{first}<ul>{entries}</ul>"]
        if at > 2:
            first = f'<div class="qq"><p>{self.sentences[2]}</p></div>{first}'
        blocks = (
            f"<pre>{self.name()} = {at}\n</pre>",
            f'<p><img src="{self.name()}.png" alt=""></p>',
            f"<ul><li>{self.link(chance.randrange(count))}</li></ul>",
            f"<table><tr><th>{self.labels[4]}</th><th>{self.labels[5]}</th></tr>"
            f"<tr><td>{self.labels[3]}</td><td>{8100 + at}</td></tr></table>",
            "",
        )
        return [first] + [
            f"<{section}>{heading}</{section}><p>{self.sentence()}</p>"
            + chance.choice(blocks)
            for heading in (self.labels[3], self.words(2))
        ]

    def chrome(self, part, at):
        labels, count = self.labels, len(self.files)
        if part == "menu":
            entries = (
                self.titles[n] if n == at and count % 2 else self.link(n)
                for n in range(count)
            )
            inner = f"<b>{labels[0]}</b><ul><li>{'<li>'.join(entries)}</ul>"
        elif part == "pager":
            inner = " ".join(
                self.link(n) for n in (at - 1, at + 1) if 0 <= n < count
            )
        else:
            inner = {
                "logo": '<a href="index.html"><img src="logo.png" alt=""></a>',
                "trail": f"{self.link(0)} · {self.titles[at]}",
                "banner": self.sentences[0],
                "edit": f'<a href="https://git.example/{at}">{labels[1]}</a>',
                "feedback": f"<h3>{labels[2]}</h3><p>{self.sentences[1]}</p>",
                "version": f"{self.site} {self.site} 4.{at}.{at * 7}",
                "to_top": '<a href="#"><img src="arrow.png" alt="↑"></a>',
                "spacer": '<img src="gap.gif" width="20" height="1" alt="">',
            }[part]
        return f"<div {self.names[part]}>{inner}</div>"

    def themed(self, at, sections):
        def placed(place):
            parts = (p for p, where in self.places.items() if where == place)
            return "".join(self.chrome(part, at) for part in parts)

        names, tag = self.names, self.heading
        title = f"<{tag} {names['title']}>{self.titles[at]}</{tag}>"
        header = f"<h1>{self.site}</h1>" * (tag == "h2") + placed("header")
        if self.title_is_in_header:
            header, title = header + title, ""
        sections = [each + placed("sections") for each in sections]
        sections.insert(1, placed("between"))
        text = placed("above") + title + placed("below")
        text += "".join(sections) + placed("after")
        left, right, footer = map(placed, ("left", "right", "footer"))
        body = {
            "columns": f"<div {names['top']}>{header}</div>"
            f"<div {names['page']}><div {names['left']}>{left}</div>"
            f"<div {names['text']}>{text}</div>"
            f"<div {names['right']}>{right}</div></div>"
            f"<div {names['end']}>{footer}</div>",
            "table": f'<table><tr><td colspan="3">{header}</td></tr><tr>'
            f"<td>{left}</td><td>{text}</td><td>{right}</td></tr>"
            f'<tr><td colspan="3">{footer}</td></tr></table>',
            "flat": header + left + text + right + footer,
            "main": f"<div>{header}</div>{left}<main>{text}</main>"
            f"{right}{footer}",
        }[self.skeleton]
        name = self.title_tag.format(self.titles[at], self.site)
        return f"<!DOCTYPE html><title>{name}</title><body>{body}</body>"
