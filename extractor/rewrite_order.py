"""The list of built-in rewrites, in the order in which they run.

A rewrite turns the many kinds of markup for one construct into one standard
form. `extractor.dom.canonical` describes the forms. A rewrite finds and
removes elements through `Content`, and changes them with `extractor.dom.tree`.
"""

from extractor.dom.content import Content, Rewrite
from extractor.generators.dokka.rewrites import label_platforms, rewrite_dokka
from extractor.generators.doxygen.rewrites import rewrite_doxygen
from extractor.generators.javadoc.rewrites import (
    caption_tabbed_tables,
    rewrite_javadoc,
)
from extractor.generators.jsdoc.rewrites import (
    rewrite_jsdoc,
    rewrite_jsdoc_toolkit,
    rewrite_yuidoc,
)
from extractor.generators.rustdoc.rewrites import rewrite_rustdoc
from extractor.generators.sphinx.objects import rewrite_sphinx_objects
from extractor.generators.texinfo import rewrite_texinfo
from extractor.generators.typedoc.rewrites import rewrite_typedoc
from extractor.rewrites.api_members import rewrite_members
from extractor.rewrites.callouts import rewrite_callouts
from extractor.rewrites.clutter import remove_clutter, remove_pinned_outlines
from extractor.rewrites.code import rewrite_code
from extractor.rewrites.code_lookalikes import (
    rewrite_editors,
    rewrite_scripted_listings,
)
from extractor.rewrites.controls import rewrite_controls
from extractor.rewrites.definitions import rewrite_definitions
from extractor.rewrites.embeds import rewrite_embeds
from extractor.rewrites.footnotes import rewrite_footnotes
from extractor.rewrites.headings import remove_permalinks, rewrite_headings
from extractor.rewrites.icons import name_lone_icons
from extractor.rewrites.images import rewrite_images
from extractor.rewrites.links import rewrite_links
from extractor.rewrites.lists import rewrite_lists
from extractor.rewrites.math import rewrite_math
from extractor.rewrites.styled.colours import (
    mark_coloured_code,
    rewrite_coloured_text,
)
from extractor.rewrites.styled.drop_downs import rewrite_drop_downs
from extractor.rewrites.styled.emphasis import rewrite_emphasis
from extractor.rewrites.styled.generated_text import rewrite_generated_text
from extractor.rewrites.styled.headlines import rewrite_headlines
from extractor.rewrites.styled.hidden import rewrite_pop_ups, rewrite_twins
from extractor.rewrites.styled.lists import rewrite_styled_lists
from extractor.rewrites.styled.pictures import (
    rewrite_background_pictures,
    rewrite_picture_twins,
)
from extractor.rewrites.styled.shaded_cells import rewrite_shaded_cells
from extractor.rewrites.styled.spacing import rewrite_spacing
from extractor.rewrites.styled.symbol_fonts import rewrite_symbol_fonts
from extractor.rewrites.tables import rewrite_tables
from extractor.rewrites.tabs import rewrite_tabs
from extractor.rewrites.text_blocks import rewrite_structure
from extractor.rewrites.tooltips import rewrite_tooltips
from extractor.rewrites.treat_as import rewrite_as_told


def only_for(profile: str, rewrite: Rewrite) -> Rewrite:
    """Limit a rewrite to some profiles, if it deletes text by class alone."""

    def where_recognised(content: Content) -> None:
        if content.profile == profile:
            rewrite(content)

    return where_recognised


# A plugin replaces one by taking its name, and `inspect` cites the names.
BUILTIN_REWRITES: dict[str, Rewrite] = {
    # What the user says goes ahead of every guess.
    "treat-as": rewrite_as_told,
    # These need the scripts, drawings and controls that go as clutter.
    "math": rewrite_math,
    "scripted-listings": rewrite_scripted_listings,
    "editors": rewrite_editors,
    "symbol-fonts": rewrite_symbol_fonts,
    "backgrounds": rewrite_background_pictures,
    "lone-icons": name_lone_icons,
    "generated-text": rewrite_generated_text,
    "twin-pictures": rewrite_picture_twins,
    "images": rewrite_images,
    "embeds": rewrite_embeds,
    "javadoc-tabs": only_for("javadoc", caption_tabbed_tables),
    "dokka-platforms": only_for("dokka", label_platforms),
    "tabs": rewrite_tabs,
    "pinned-outlines": remove_pinned_outlines,
    "twin-labels": rewrite_twins,
    "clutter": remove_clutter,
    "controls": rewrite_controls,
    "permalinks": remove_permalinks,
    # These make signatures, which then are code like any other.
    "javadoc": only_for("javadoc", rewrite_javadoc),
    "sphinx-objects": rewrite_sphinx_objects,
    "doxygen": only_for("doxygen", rewrite_doxygen),
    "dokka": only_for("dokka", rewrite_dokka),
    "typedoc": only_for("typedoc", rewrite_typedoc),
    "jsdoc-toolkit": rewrite_jsdoc_toolkit,
    "yuidoc": rewrite_yuidoc,
    "texinfo": rewrite_texinfo,
    "members": rewrite_members,
    "jsdoc": rewrite_jsdoc,
    "rustdoc": rewrite_rustdoc,
    "coloured-code": mark_coloured_code,
    "code": rewrite_code,
    # Notes and call-outs may be drawn as tables or definition lists.
    "footnotes": rewrite_footnotes,
    "callouts": rewrite_callouts,
    "links": rewrite_links,
    "styled-lists": rewrite_styled_lists,
    "lists": rewrite_lists,
    "shaded-cells": rewrite_shaded_cells,
    "tables": rewrite_tables,
    "tooltips": rewrite_tooltips,
    # Only now is it known which tables were there for the layout.
    "headlines": rewrite_headlines,
    "drop-downs": rewrite_drop_downs,
    "definitions": rewrite_definitions,
    "text-blocks": rewrite_structure,
    "pop-ups": rewrite_pop_ups,
    "spacing": rewrite_spacing,
    "emphasis": rewrite_emphasis,
    "coloured-text": rewrite_coloured_text,
    "headings": rewrite_headings,
}
