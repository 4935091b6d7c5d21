"""What the pages of a manual have in common, as learnt from a sample."""

from collections.abc import Mapping

from msgspec import Struct, msgpack

from utils.text import fingerprint

# Fewer pages than this tell nothing about each other.
ENOUGH_PAGES = 3
# The title slot of a layout whose pages are named only by `<title>`.
TITLE_TAG = "head > title"


class Drop(Struct, frozen=True):
    """A selector for blocks that belong to the theme, and are removed.

    `example` is the start of one such block's text. A drop that is not
    `is_inside` the content slot matters only to pages without that slot.
    """

    selector: str
    reason: str
    example: str = ""
    is_inside: bool = True


class Layout(Struct, frozen=True):
    """The template of the pages that are built alike.

    `marks` are the named elements near the top of the tree that tell this
    layout from others. `content` and `title` are selectors, and are empty
    where a profile or the content finder decides. With `needs_finder`, the
    content slot also holds chrome that no selector describes.
    """

    marks: tuple[str, ...] = ()
    content: str = ""
    title: str = ""
    drops: tuple[Drop, ...] = ()
    needs_finder: bool = False

    def rules(self, all_drops: bool = True) -> tuple[object, ...]:
        """The parts that can change a page.

        A page that has the content slot does not need `all_drops`.
        """
        drops = [
            (d.selector, d.is_inside)
            for d in self.drops
            if d.is_inside or all_drops
        ]
        return self.content, self.title, drops, self.needs_finder


class ManualTemplate(Struct, frozen=True):
    """The layouts of one manual, commonest first.

    `repeated` has the fingerprints of the texts that belong to the theme,
    such as the lines of the footer and the site's name.
    """

    layouts: tuple[Layout, ...] = ()
    repeated: frozenset[int] = frozenset()

    def digest(self, all_drops: bool = True) -> int:
        """Equal for templates whose `rules` treat every page alike."""
        if all(each.rules() == Layout().rules() for each in self.layouts):
            return 0
        several = len(self.layouts) > 1
        rules = [(e.rules(all_drops), e.marks * several) for e in self.layouts]
        return fingerprint(msgpack.encode((all_drops, rules)).hex())


# By the key of a manual's folder. A host's name, with no slash, is the key of
# the template that the host's small manuals share.
Templates = Mapping[str, ManualTemplate]


def template_for(templates: Templates, manual: str) -> ManualTemplate:
    own, host = templates.get(manual), manual.partition("/")[0]
    if own is not None and own.layouts:
        return own
    return templates.get(host, ManualTemplate())


class TemplateUse(Struct, frozen=True, array_like=True):
    """What the conversion of one page took from its manual's template.

    `digest` covers the rules that the page used. `layout` indexes the layouts,
    or is -1. The page looked up the fingerprints in `found` and `not_found`.
    `extraction` is a fingerprint of all that was handed to the converter.
    Pages of one `shape` are likely to have one layout.
    """

    digest: int = 0
    layout: int = -1
    found: tuple[int, ...] = ()
    not_found: tuple[int, ...] = ()
    extraction: int = 0
    shape: int = 0

    def agrees_with(self, repeated: frozenset[int]) -> bool:
        return repeated.issuperset(self.found) and repeated.isdisjoint(
            self.not_found
        )
