"""The kinds of value that `config.yaml` holds, and how each is checked."""

import re
import unicodedata
from typing import Annotated, Any, TypeVar

from cssselect import HTMLTranslator, SelectorError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    model_validator,
)

from utils.urls import normalize, split

T = TypeVar("T")

TREATMENTS = tuple(
    "title h1 h2 h3 h4 h5 h6 code note tip important warning caution".split()
)


class Model(BaseModel):
    """A part of the config file. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, data: Any) -> Any:
        """A key whose lines are all commented out takes its default."""
        if not isinstance(data, dict):
            return data
        return {
            key: value
            for key, value in data.items()
            if value is not None or key not in cls.model_fields
        }


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def check_url(text: str) -> str:
    if not (url := normalize(text.strip())):
        raise ValueError(f"{text!r} is not an http:// or https:// URL")
    if re.match(r"\s*\w+://[^/?#]*@", text):
        raise ValueError(
            "a URL must not hold a user name or password; use auth.basic"
        )
    return url


def _check_host(text: str) -> str:
    address = text if "://" in text else f"http://{text.strip()}"
    url = normalize(address)
    if not url or split(url).path != "/" or "*" in text:
        raise ValueError(f"{text!r} is not a host such as docs.example.com")
    return split(url).host


def _check_prefix(text: str) -> str:
    if not text.startswith("/"):
        raise ValueError(f"{text!r} is not a path that starts with /")
    return text


def _check_selector(text: str) -> str:
    try:
        HTMLTranslator().css_to_xpath(text)
    except SelectorError as error:
        raise ValueError(f"{text!r} is not a CSS selector ({error})") from None
    return text


def _check_treatment(value: Any) -> str:
    word = unicodedata.normalize("NFKC", str(value)).strip().lower()
    if word not in TREATMENTS:
        given = f"{value!r} is not known" if value else "the value is missing"
        raise ValueError(f"{given}; choose one of {', '.join(TREATMENTS)}")
    return word


def _check_pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(
            f"{text!r} is not a regular expression ({error})"
        ) from None
    return text


def _check_header_name(text: str) -> str:
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", text, re.ASCII):
        raise ValueError(f"{text!r} is not the name of a header")
    return text


# One value may stand where a list is expected.
Many = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Url = Annotated[str, AfterValidator(check_url)]
Host = Annotated[str, AfterValidator(_check_host)]
PathPrefix = Annotated[str, AfterValidator(_check_prefix)]
Selector = Annotated[str, AfterValidator(_check_selector)]
Treatment = Annotated[str, BeforeValidator(_check_treatment)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]
HeaderName = Annotated[str, AfterValidator(_check_header_name)]
