"""Tells an XML file that a browser shows as a page from one that is data."""

import re

# How much of a file is needed to tell.
_HEAD_BYTES = 4096

_INSTRUCTION = re.compile(r"<\?xml-stylesheet\s[^>]*xsl[^>]*>")
_HREF = re.compile(r"""href\s*=\s*["']([^"'#]+)""")
# Feeds and sitemaps often have a style sheet too.
_FEED = re.compile(r"<(rss|feed|urlset|sitemapindex|rdf:RDF)[\s>]")


def xslt_address(body: bytes) -> str:
    """The address of the XSLT style sheet that an XML file names, or ""."""
    # Without its zero bytes, the markup of a UTF-16 file reads as ASCII.
    head = body[:_HEAD_BYTES].replace(b"\0", b"").decode(errors="ignore")
    found = _INSTRUCTION.search(head)
    is_xml = head.lstrip("\ufeff \t\r\n").startswith("<?xml")
    if not (found and is_xml) or _FEED.search(head):
        return ""
    href = _HREF.search(found[0])
    return href[1] if href else ""
