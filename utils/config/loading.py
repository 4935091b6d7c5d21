"""Reading `config.yaml`, and saying where in it something is wrong."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from utils.config import settings as schema
from utils.config.settings import Config
from utils.errors import ConfigError
from utils.text import folded

ConfigLocation = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)

# With the unseen marks that come along when text is copied.
_ODD_SPACES = "\u3000\xa0\u2000-\u200f\u202a-\u202f\u2060\ufeff"
_ODD_SPACE_ADVICE = "a full-width or no-break space must be a plain one"
_BACKSLASH_ADVICE = "a value with a backslash needs single quotes"
_ADVICE = (
    (r"(?m)^```", "remove the lines of backticks around the settings"),
    (r"(?m)^ *\t", "indent with spaces, and not with tabs"),
    (r"(?m)^[ -]*[a-z_]+：", "a full-width colon must be a plain one"),
    (f"[{_ODD_SPACES}]", _ODD_SPACE_ADVICE),
    (r'".*\\', _BACKSLASH_ADVICE),
)
# What YAML reads without complaint in a bare value, and not as it was meant.
_TYPING_MISTAKES = (
    (
        f"(^|[ {_ODD_SPACES}])-[{_ODD_SPACES}]|(^| )[{_ODD_SPACES}]+- ",
        f"around a dash, {_ODD_SPACE_ADVICE}",
    ),
    (
        f"^[\u2010-\u2015\u2212－ー・][ {_ODD_SPACES}]",
        "a full-width or long dash must be a plain one",
    ),
    ("^［.*］$", "full-width brackets must be plain ones"),
    (f"[ {_ODD_SPACES}]＃", "a full-width # must be a plain one"),
    (f"^[{_ODD_SPACES}]+$", "this is only a full-width or no-break space"),
    (rf"^[ {_ODD_SPACES}]+[\[{{&*#|>\r\n]", _ODD_SPACE_ADVICE),
    (r"\n\s*-", "each dash needs the same indent, and a space after it"),
    (r"^[“”＂].*\\\\", _BACKSLASH_ADVICE),
)
# As from "\bword" or "C:\tools".
_UNMEANT_ESCAPE = re.compile(r"[\0-\x08\v\f\x0e-\x1f]|^[A-Za-z]:[\t\n\r]")
_PADDING = re.compile(
    rf"^[ {_ODD_SPACES}]+|(?<=[^ {_ODD_SPACES}])[ {_ODD_SPACES}]+(#.*)?$"
)
_QUOTES = "‘’“”＇＂"
_QUOTED = re.compile(f"[{_QUOTES}'\"](.*)[{_QUOTES}'\"]")
_TWO_QUOTED = re.compile(f"[{_QUOTES}'\"][\\s,、，]+[{_QUOTES}'\"]")
_UNQUOTED_ID = re.compile(r"[ \t]+(#\w[^\s\0]*)")
# Plain wording for Pydantic's errors, by their type.
_PROBLEMS = {
    "missing": "this key is required",
    "model_type": "expected `key: value` lines here",
    "dict_type": "expected `key: value` lines here",
    "literal_error": "{value!r} is not known; choose {expected}",
    "bool_parsing": "write true or false, not {value!r}",
    "int_parsing": "write a whole number, not {value!r}",
    "float_parsing": "write a number without a unit, not {value!r}",
    "bool_type": "write one value, true or false",
    "int_type": "write one whole number",
    "float_type": "write one number",
    "finite_number": "write a number, not {value!r}",
    "greater_than": "the number must be greater than {gt}",
    "greater_than_equal": "the number must be at least {ge}",
    "less_than_equal": "the number must be at most {le}",
    "string_type": "the value is missing",
    "too_short": "the list is too short; it needs at least {min_length}",
}


@dataclass(frozen=True)
class ConfigFile:
    """A config file with the line of each key, for error messages.

    `path` is None if the settings did not come from a file.
    """

    path: Path | None = None
    lines: dict[ConfigLocation, int] = field(default_factory=dict)

    def name(self, place: ConfigLocation) -> str:
        """For example `sites[0].auth.login[2] (config.yaml line 14)`."""
        key = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}"
            for part in place
            if part != "[key]"
        ).lstrip(".")
        while place and place not in self.lines:
            place = place[:-1]
        if self.path and place:
            return f"{key} ({self.path.name} line {self.lines[place]})"
        return key or str(self.path)

    def error(self, place: ConfigLocation, problem: str) -> ConfigError:
        return ConfigError(f"{self.name(place)}: {problem.rstrip('.')}.")

    def validate(
        self, model: type[M], data: Any, place: ConfigLocation = ()
    ) -> M:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            # A misspelt key is the cause of the missing one beside it.
            first = min(
                error.errors(), key=lambda e: e["type"] != "extra_forbidden"
            )
            problem = _explain(first, model)
            raise self.error((*place, *first["loc"]), problem) from None

    def locate(self, relative: str) -> Path:
        """A path in the file is relative to the file."""
        folder = self.path.parent if self.path else Path()
        return folder / Path(relative).expanduser()


def load_config(path: Path) -> tuple[Config, ConfigFile]:
    try:
        return parse_config(path.read_bytes(), path)
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None


def parse_config(content: bytes, path: Path) -> tuple[Config, ConfigFile]:
    file = ConfigFile(path)
    try:
        loader = yaml.SafeLoader(content)
        root = loader.get_single_node()
        data = root and _read_node(loader, root, (), file)
    except yaml.reader.ReaderError as error:
        raise ConfigError(
            f"{path} is not UTF-8 text ({error.reason} at position "
            f"{error.position}); save it as UTF-8."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        text = content.decode(errors="replace").lstrip("\ufeff")
        near = "\n".join(text.split("\n")[max(line - 3, 0) : line])
        advice = (
            f"; {x}" for mistake, x in _ADVICE if re.search(mistake, near)
        )
        raise ConfigError(
            f"{path} line {line} is not valid YAML: {error.problem}"
            f"{next(advice, '')}."
        ) from None
    except RecursionError:
        raise ConfigError(
            f"{path} has an alias that refers to itself."
        ) from None
    return file.validate(Config, {} if data is None else data), file


def _read_node(
    loader: yaml.SafeLoader,
    node: yaml.Node,
    place: ConfigLocation,
    file: ConfigFile,
) -> Any:
    """Scalars stay text until a model says what they are: YAML itself would
    read a password `0123` or a language `no` as something else."""
    if isinstance(node, yaml.SequenceNode):
        items = []
        for index, child in enumerate(node.value):
            file.lines[(*place, index)] = child.start_mark.line + 1
            if node.flow_style and _has_odd_comma(child):
                raise file.error(
                    (*place, index),
                    "a full-width comma must be a plain one, or stand in "
                    "straight quotes",
                )
            items.append(_read_node(loader, child, (*place, index), file))
        return items
    if not isinstance(node, yaml.MappingNode):
        if not node.tag.endswith(":null"):
            return _read_scalar(node, place, file)
        mark = node.start_mark
        if lost := _UNQUOTED_ID.match(str(mark.buffer), mark.pointer or 0):
            raise file.error(
                place, f"YAML takes {lost[1]} for a comment; put it in quotes"
            )
        return None
    seen = set()
    for key, _ in node.value:
        if place[-1:] == ("treat_as",) and isinstance(key, yaml.ScalarNode):
            # These keys are typed by the user, as values are.
            key.value = _read_scalar(key, place, file)
        name = str(key.value)
        file.lines[(*place, name)] = key.start_mark.line + 1
        if name in seen:
            raise file.error((*place, name), "this key is given twice")
        seen.add(name)
    loader.flatten_mapping(node)
    return {
        str(key.value): _read_node(
            loader, child, (*place, str(key.value)), file
        )
        for key, child in node.value
    }


def _has_odd_comma(node: yaml.Node) -> bool:
    is_bare = isinstance(node, yaml.ScalarNode) and not node.style
    return is_bare and bool(re.search("[、，]", node.value))


def _read_scalar(
    node: yaml.Node, place: ConfigLocation, file: ConfigFile
) -> str:
    """YAML takes what a Japanese keyboard or a word processor puts around a
    value for a part of it. In straight quotes, it may be."""
    text: str = node.value
    style = getattr(node, "style", None)
    if style == '"' and _UNMEANT_ESCAPE.search(text):
        raise file.error(place, _BACKSLASH_ADVICE)
    if node.tag.startswith("!"):
        raise file.error(place, "a value that starts with ! needs quotes")
    if style:
        return text
    # Its lines are joined in the value, so a lost list shows only as typed.
    start, end = node.start_mark, node.end_mark
    typed = str(start.buffer)[start.pointer : end.pointer]
    for mistake, advice in _TYPING_MISTAKES:
        if re.search(mistake, text) or re.search(mistake, typed):
            raise file.error(place, advice)
    text = _PADDING.sub("", text)
    if (quoted := _QUOTED.fullmatch(text)) and not _TWO_QUOTED.search(text):
        return quoted[1]
    if text and (text[0] in _QUOTES or text[-1] in _QUOTES):
        raise file.error(place, "use straight quotes around the value")
    return text


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    match error["type"]:
        case "extra_forbidden":
            return "unknown key" + _suggestion(str(error["loc"][-1]), model)
        case "string_type" if isinstance(error["input"], dict | list):
            return "expected text; put the value in quotes"
    if template := _PROBLEMS.get(error["type"]):
        return template.format(value=error["input"], **error.get("ctx", {}))
    message = error["msg"].removeprefix("Value error, ")
    return message[0].lower() + message[1:]


def _suggestion(key: str, model: type[BaseModel]) -> str:
    models = [model]
    if model is Config:
        models += [schema.Site, schema.Rule, schema.Auth, schema.Limits]
    if re.search(f"[{_ODD_SPACES}]", key):
        return f"; {_ODD_SPACE_ADVICE}"
    known = {name for each in models for name in each.model_fields}
    if key in known:
        return " here; it belongs at another level, so check its indent"
    close = difflib.get_close_matches(folded(key), sorted(known), n=1)
    return f"; the nearest is {close[0]}" if close else ""
