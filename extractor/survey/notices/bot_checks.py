"""A bot check, known by how it is built and not by what it says."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement

from utils import urls

_CHECK = re.compile(r"challenge|captcha|turnstile|_chl_", re.IGNORECASE)
# Cloudflare adds this to the pages that it lets through, too.
_IN_PASSING = "/challenge-platform/scripts/"
_RELOAD = re.compile(r"location\.reload\(|document\.cookie\s*=")
# The folders that a service in front of a site keeps for itself.
_SERVICE_PATH = re.compile(r"/(\.|cdn-cgi/)")
_WORDS = (
    "//body//text()"
    "[not(parent::script or parent::style or ancestor::noscript)]"
)
_LONGEST = 2000
_SHORTEST = 30


def is_bot_check(
    document: HtmlElement, url: str, links: Iterable[str]
) -> bool:
    """A short page that leads nowhere, and has several signs of a check.
    A manual's page may have any one of them."""
    own = urls.split(url)
    for link in map(urls.split, links):
        if link.host == own.host and not (
            link.path == own.path or _SERVICE_PATH.match(link.path)
        ):
            return False
    scripts = [
        f"{each.get('id', '')} {each.get('src', '')} {each.text or ''}"
        for each in document.iter("script")
    ]
    scripts = [each for each in scripts if _IN_PASSING not in each]
    if not scripts or document.xpath("boolean(//pre | //th)"):
        return False
    size = len("".join("".join(document.xpath(_WORDS)).split()))
    if size > _LONGEST:
        return False
    boxes = document.xpath("(//div | //form)/@id | //div/@class")
    names = [any(map(_CHECK.search, each)) for each in (scripts, boxes)]
    reloads = any(map(_RELOAD.search, scripts))
    signs = reloads + _signs_in_markup(document)
    if not any(names):
        return reloads and signs >= 3
    # An app's empty shell asks for scripts too.
    return signs >= 1 if size >= _SHORTEST else signs + all(names) >= 2


def _signs_in_markup(document: HtmlElement) -> int:
    """It is not to be indexed, asks for itself again, or asks for scripts."""
    metas = {
        (meta.get("name") or meta.get("http-equiv", "")).lower(): (
            meta.attrib["content"].lower()
        )
        for meta in document.iterfind(".//meta[@content]")
    }
    return (
        ("noindex" in metas.get("robots", ""))
        + ("url" not in metas.get("refresh", "url"))
        + bool(document.xpath("//noscript[normalize-space()]"))
    )
