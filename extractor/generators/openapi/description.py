"""An OpenAPI description, which may be spread over files and may be wrong."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import yaml

from utils import urls
from utils.errors import PageError

_LONGEST_CHAIN = 20
# YAML aliases let a small file stand for an enormous one.
_MOST_VALUES = 2_000_000


class _Decimal(float):
    """A number that keeps its spelling, since version 1.10 is not 1.1."""

    def __init__(self, typed: str) -> None:
        self.typed = typed


class _CoreSchema(yaml.SafeLoader):
    """OpenAPI is YAML 1.2. In 1.1, `ON` is true and `12:30` is 750."""

    yaml_implicit_resolvers = {}  # noqa: RUF012

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """Keys are text, also `200`, `true` and `null`."""
        self.flatten_mapping(node)
        return {
            self.construct_scalar(key): self.construct_object(value, deep)
            for key, value in node.value
        }


_CoreSchema.add_constructor(
    "tag:yaml.org,2002:float", lambda _, node: _Decimal(node.value)
)
for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _CoreSchema.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None
    )


@dataclass(frozen=True)
class DescriptionNode:
    """A value, and the file that its references start from.

    Asking for what is not there, or is of another type, gives an empty node.
    """

    value: Any
    url: str
    files: dict[str, Any]

    def __bool__(self) -> bool:
        return self.value is not None and self.value is not False

    def __getitem__(self, key: str) -> "DescriptionNode":
        if isinstance(self.value, dict):
            return self._child(self.value.get(key))
        return self._child(None)

    def _child(self, value: Any) -> "DescriptionNode":
        return DescriptionNode(value, self.url, self.files)

    def items(self) -> list[tuple[str, "DescriptionNode"]]:
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return [(key, self._child(value)) for key, value in pairs]

    def each(self) -> list["DescriptionNode"]:
        values = self.value if isinstance(self.value, list) else ()
        return [self._child(value) for value in values]

    @property
    def text(self) -> str:
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        if isinstance(self.value, _Decimal):
            return self.value.typed
        return json.dumps(self.value, ensure_ascii=False)

    @property
    def reference(self) -> str:
        """The absolute form of `$ref`, or nothing."""
        if not isinstance(target := self["$ref"].value, str):
            return ""
        path, _, pointer = target.partition("#")
        url = urls.resolve(self.url, path) if path else self.url
        return f"{url or path}#{unquote(pointer)}"

    def target(self) -> "DescriptionNode":
        """What `$ref` points at."""
        url, _, pointer = self.reference.partition("#")
        node = DescriptionNode(self.files.get(url), url, self.files)
        for step in pointer.split("/")[1:]:
            by_index = {str(at): each for at, each in enumerate(node.each())}
            key = step.replace("~1", "/").replace("~0", "~")
            node = by_index.get(key, node[key])
        return node

    def resolved(self) -> "DescriptionNode":
        """This node, or the one that it refers to.

        A reference that leads nowhere is described as such.
        """
        node = self
        for _ in range(_LONGEST_CHAIN):
            if not node.reference:
                return node
            node = node.target()
            if not node:
                break
        path = self["$ref"].text
        return self._child({"description": f"`{path}` could not be read."})


def read_descriptions(captured: str) -> list[DescriptionNode]:
    """The root of each description that the browser left in the page."""
    try:
        bundle = json.loads(captured)
        files = {url: _load(text) for url, text in bundle["files"].items()}
        roots = [
            DescriptionNode(files[url], url, files) for url in bundle["roots"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PageError(
            f"the OpenAPI description is broken: {error}"
        ) from None
    for root in roots:
        if not root["info"]:
            raise PageError(f"{root.url} is not an OpenAPI description")
    return roots


def _load(text: str | None) -> Any:
    if text is None:
        return None
    try:
        return json.loads(text, parse_float=_Decimal)
    except ValueError:
        pass
    try:
        return _as_json(yaml.load(text, _CoreSchema), [_MOST_VALUES])
    except yaml.YAMLError:
        return None


def _as_json(value: Any, budget: list[int]) -> Any:
    """YAML has tagged values, such as dates, that JSON has not."""
    budget[0] -= 1
    if budget[0] < 0:
        raise ValueError(f"it has more than {_MOST_VALUES} values")
    if isinstance(value, dict):
        return {k: _as_json(v, budget) for k, v in value.items()}
    if isinstance(value, list):
        return [_as_json(each, budget) for each in value]
    is_plain = value is None or isinstance(value, str | int | float)
    return value if is_plain else str(value)
