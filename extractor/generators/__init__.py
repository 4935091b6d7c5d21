"""The profiles, index readers and rewrites of each known site generator."""

from functools import partial

from extractor.generators import (
    docfx,
    flare,
    helpmanual,
    oxygen,
    robohelp,
    writerside,
)
from extractor.generators.dita import DITA
from extractor.generators.docsify.profile import DOCSIFY
from extractor.generators.docusaurus import DOCUSAURUS
from extractor.generators.dokka.profile import DOKKA
from extractor.generators.doxygen import indexes as doxygen
from extractor.generators.doxygen.profile import DOXYGEN
from extractor.generators.javadoc.indexes import read_javadoc_packages
from extractor.generators.javadoc.profile import JAVADOC
from extractor.generators.jsdoc.profile import JSDOC
from extractor.generators.mdbook import MDBOOK
from extractor.generators.mkdocs import MKDOCS
from extractor.generators.openapi.profile import REDOC, SWAGGER_UI
from extractor.generators.pkgdown import PKGDOWN
from extractor.generators.profile import IndexFile, IndexPage, Profile
from extractor.generators.rustdoc.profile import RUSTDOC
from extractor.generators.sphinx import indexes as sphinx
from extractor.generators.sphinx.profile import SPHINX
from extractor.generators.typedoc import profile as typedoc
from extractor.generators.vitepress import VITEPRESS
from extractor.generators.yard import YARD
from utils.records.analysis import Listing, Reader
from utils.records.tasks import WATCHED

__all__ = [
    "BUILTIN_PROFILES",
    "BUILTIN_READERS",
    "IndexFile",
    "IndexPage",
    "Profile",
]

# The first profile that recognises a page is used. The JavaScript apps come
# last, so that a manual which embeds such an app keeps its own profile.
BUILTIN_PROFILES: tuple[Profile, ...] = (
    SPHINX,
    MKDOCS,
    DOCUSAURUS,
    JAVADOC,
    JSDOC,
    DOXYGEN,
    flare.FLARE,
    robohelp.ROBOHELP,
    helpmanual.HELP_MANUAL,
    oxygen.OXYGEN,
    DITA,
    docfx.DOCFX,
    MDBOOK,
    DOKKA,
    typedoc.TYPEDOC,
    RUSTDOC,
    VITEPRESS,
    writerside.WRITERSIDE,
    PKGDOWN,
    YARD,
    DOCSIFY,
    SWAGGER_UI,
    REDOC,
)


# The readers of index files, by the name that an `IndexFile` gives.
BUILTIN_READERS: dict[str, Reader] = {
    sphinx.SPHINX_SEARCH: sphinx.read_sphinx_search,
    sphinx.SPHINX_SEARCH_IN_FOLDERS: partial(
        sphinx.read_sphinx_search, folders=True
    ),
    WATCHED: lambda source, limit: Listing(),
    "sphinx-inventory": sphinx.read_sphinx_inventory,
    "javadoc-packages": read_javadoc_packages,
    "doxygen-tree": doxygen.read_doxygen_tree,
    "doxygen-tabs": doxygen.read_doxygen_tabs,
    "flare-system": flare.read_flare_system,
    "flare-contents": flare.read_flare_contents,
    "flare-search": flare.read_flare_search,
    "robohelp-contents": robohelp.read_robohelp_contents,
    "robohelp-search": robohelp.read_robohelp_search,
    "helpmanual-contents": helpmanual.read_helpmanual_contents,
    "helpmanual-search": helpmanual.read_helpmanual_search,
    "oxygen-contents": oxygen.read_oxygen_contents,
    "oxygen-search": oxygen.read_oxygen_search,
    "docfx-contents": docfx.read_docfx_contents,
    "typedoc-contents": typedoc.read_typedoc_contents,
    "writerside-contents": writerside.read_writerside_contents,
}
