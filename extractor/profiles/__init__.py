"""What is known of each documentation generator, as data."""

from extractor.profiles.apps import DOCSIFY, REDOC, SWAGGER_UI
from extractor.profiles.docusaurus import DOCUSAURUS
from extractor.profiles.javadoc import JAVADOC
from extractor.profiles.jsdoc import JSDOC
from extractor.profiles.mkdocs import MKDOCS
from extractor.profiles.profile import IndexFile, IndexPage, Profile
from extractor.profiles.sphinx import SPHINX

__all__ = ["BUILTIN_PROFILES", "IndexFile", "IndexPage", "Profile"]

# The first that recognises a page wins. The apps come last, so that a manual
# which embeds one keeps its own profile.
BUILTIN_PROFILES: tuple[Profile, ...] = (
    SPHINX,
    MKDOCS,
    DOCUSAURUS,
    JAVADOC,
    JSDOC,
    DOCSIFY,
    SWAGGER_UI,
    REDOC,
)
