"""The name that a server gives a download (RFC 6266)."""

import re
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value
from urllib.parse import unquote_to_bytes

from w3lib.encoding import html_to_unicode


def read_disposition(header: bytes, url: str) -> tuple[str, bool]:
    """A download's name, and whether it is sent as an attachment."""
    if not header:
        return "", False
    message = Message()
    message["Content-Disposition"] = header.decode("latin-1")
    parameters = message.get_params([], "Content-Disposition")
    # `filename*` comes as a tuple, and after `filename`.
    names = [value for key, value in parameters if key == "filename"]
    name = ""
    if names and isinstance(names[-1], tuple):
        name = collapse_rfc2231_value(names[-1])
    elif names:
        name = _decoded(names[-1], url)
    is_attachment = message.get_content_disposition() == "attachment"
    return re.split(r"[/\\]", name)[-1].strip(), is_attachment


def _decoded(name: str, url: str) -> str:
    """Decode a name from raw bytes, percent escapes or RFC 2047 words."""
    raw, charset = name.encode("latin-1"), None
    if re.fullmatch(r"=\?[\w-]+\?(?i:b\?[\w+/]+=*|q\?[^?]+)\?=", name):
        raw, charset = decode_header(name)[0]
    content_type = charset and f"text/plain; charset={charset}"
    return html_to_unicode(content_type, unquote_to_bytes(raw), url=url)[1]
