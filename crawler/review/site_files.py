"""The pictures and style sheets of the site that the mirror has kept."""

import mimetypes

import tinycss2

from crawler.review.safe_html import local_css
from crawler.scope import URLManager
from storage.mirror import Mirror
from utils.files import read_bytes
from utils.urls import page_key


class SiteFiles:
    """Finds files by their URL in the database, and never by a path."""

    def __init__(self, mirror: Mirror, urls: URLManager) -> None:
        self._mirror, self._urls = mirror, urls

    def has_picture(self, url: str) -> bool:
        return self._picture(url) is not None

    def load(self, url: str) -> tuple[bytes, str] | None:
        """A file's bytes and its media type."""
        sheet = self._mirror.sheets.load(url.partition("#")[0])
        if source := sheet and sheet.source:
            charset = source.content_type.lower().partition("charset=")[2]
            rules, _ = tinycss2.parse_stylesheet_bytes(
                source.body, charset.strip('"; ') or None
            )
            css = tinycss2.serialize(r for r in rules if r.type != "error")
            return f"\ufeff{local_css(css, source.url)}".encode(), "text/css"
        if picture := self._picture(url):
            digest, media_type = picture
            return read_bytes(self._mirror.assets.path_of(digest)), media_type
        return None

    def _picture(self, url: str) -> tuple[str, str] | None:
        catalog = self._mirror.catalog
        normal = self._urls.normalise(url.partition("#")[0])
        target = catalog.locate(page_key(normal)) if normal else None
        if not target or not (asset := catalog.asset(target.key)):
            return None
        # The file's name was chosen by its bytes, if the URL did not tell.
        guessed = mimetypes.guess_type(asset[0])[0] or ""
        for media_type in (catalog.media_type(target.key), guessed):
            if media_type.startswith("image/"):
                return asset[1], media_type
        return None
