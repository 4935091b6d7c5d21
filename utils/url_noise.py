"""Removes session ids and tracking parameters from URLs."""

import re

_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid)=[^/;]*"
    # ASP.NET without cookies.
    r"|(?<![^/])\((?:[ASF]\([\w-]{20,}\))+\)/",
    re.IGNORECASE,
)
# Only names that mean nothing else: `ref`, `source` and `sid` may name a page.
_PARAMETER = re.compile(
    r"(?:jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|cgisessid"
    r"|cfid|cftoken|oscsid|zenid"
    r"|utm_(?:source|medium|campaign|term|content|id|name|reader|referrer"
    r"|source_platform|creative_format|marketing_tactic)"
    r"|[gdy]clid|[gw]braid|gclsrc|gad_source|srsltid|(?:fb|tw|tt)clid|msclkid"
    r"|igshid|_ga|_gl|mc_[ce]id|mkt_tok|_hsenc|_hsmi|__hs(?:tc|sc|fp)"
    r"|(?:pk|mtm)_(?:campaign|source|medium|kwd|keyword|content)|wt\.mc_id)="
    # A search for nothing, which only puts the cursor into a box.
    r"|(?:search|query|q)=$",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"([^?#]*)(?:\?([^#]*))?(.*)", re.DOTALL)


def without_noise(address: str, session: str = "") -> str:
    """Remove session ids and tracking parameters from an address.

    `address` may be relative. `session` is a further `name=value` to remove.
    """
    parts = _ADDRESS.fullmatch(address)
    assert parts, "every part of the pattern is optional"
    path, query, fragment = parts.groups()
    path = _IN_PATH.sub("", path)
    if query is None:
        return path + fragment
    kept = [
        each
        for each in query.split("&")
        if not (_PARAMETER.match(each) or (session and each == session))
    ]
    return path + ("?" if kept else "") + "&".join(kept) + fragment
