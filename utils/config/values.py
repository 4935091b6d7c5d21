"""The kinds of value that `config.yaml` holds, and how each is checked."""

import re
import unicodedata
from collections.abc import Iterable
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from cssselect import HTMLTranslator, SelectorError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    model_validator,
)

from utils.text import folded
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
    def _read_as_meant(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        result = dict(data)
        for key in data.keys() & cls.model_fields.keys():
            if data[key] is None:
                # A key whose lines are all commented out takes its default.
                del result[key]
            elif isinstance(data[key], str):
                kind = cls.model_fields[key].annotation
                result[key] = _standard_spelling(data[key], kind)
        return result


def find_name(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant, in whatever case or width it was typed."""
    matches = [name for name in names if folded(name) == folded(typed)]
    return typed if typed in matches else next(iter(matches), None)


def _standard_spelling(text: str, kind: Any) -> str:
    """Names, numbers and booleans may be typed in any case or width."""
    if get_origin(kind) is Literal:
        return find_name(text, map(str, get_args(kind))) or text
    if kind in (bool, int, float):
        return unicodedata.normalize("NFKC", text)
    if get_origin(kind) in (Union, UnionType, Annotated):
        return _standard_spelling(text, get_args(kind)[0])
    return text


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


def check_selector(text: str) -> str:
    if re.search(r"\|(?!=)", re.sub(r"\\.|\".*?\"|'.*?'", "", text)):
        raise ValueError(
            f"{text!r} is not a CSS selector that can be used; separate "
            "selectors with a comma, and not with |"
        )
    try:
        HTMLTranslator().css_to_xpath(text)
    except SelectorError as error:
        raise ValueError(f"{text!r} is not a CSS selector ({error})") from None
    return text


def _check_treatment(value: Any) -> str:
    word = folded(str(value))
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


def _matching(pattern: str, problem: str) -> AfterValidator:
    """Checks a whole text by a pattern. `problem` may quote the text."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.DOTALL):
            raise ValueError(problem.format(repr(text)))
        return text

    return AfterValidator(check)


# One value may stand where a list is expected.
Many = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Url = Annotated[str, AfterValidator(check_url)]
Host = Annotated[str, AfterValidator(_check_host)]
PathPrefix = Annotated[
    str, _matching("/.*", "{} is not a path that starts with /")
]
Selector = Annotated[str, AfterValidator(check_selector)]
Treatment = Annotated[str, BeforeValidator(_check_treatment)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]
Phrase = Annotated[
    str, _matching(r".*\w.*", "a phrase needs at least one letter or digit")
]
AsciiText = Annotated[
    str, _matching("[!-~][ -~]*", "the value may hold only ASCII characters")
]
HeaderName = Annotated[
    str,
    _matching(r"(?a)[\w!#$%&'*+.^`|~-]+", "{} is not the name of a header"),
]
