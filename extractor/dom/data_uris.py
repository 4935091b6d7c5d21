"""Decodes the images that are embedded in `data:` URLs."""

import binascii
import re
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

_DATA_IMAGE = re.compile(r"data:image/([\w.+-]+)([^,]*),(.*)", re.I | re.S)


class DataImage(NamedTuple):
    """An image from a `data:` URL. `data` is empty if it is unreadable."""

    subtype: str
    data: bytes


def read_data_image(src: str) -> DataImage | None:
    if not (found := _DATA_IMAGE.match(src.strip())):
        return None
    subtype, parameters, payload = found.groups()
    data = unquote_to_bytes(payload)
    if parameters.lower().rstrip().endswith(";base64"):
        try:
            data = binascii.a2b_base64(data + b"==")
        except binascii.Error:
            data = b""
    return DataImage(subtype.lower(), data)
