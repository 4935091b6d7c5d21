"""Adds an entry to `rules` in a config file's text, or removes one.

The edit is spliced into the text at the positions that the YAML parser
reports. All other bytes stay as they are, comments and line ends included.
"""

import re
from typing import Any

import yaml

# Comment lines that are indented further belong to the entry above them.
_INNER_COMMENTS = r"(?: {%d,}#.*\n)*"


class RuleEditor:
    """The text of a config file, in the encoding that it was saved in."""

    def __init__(self, data: bytes) -> None:
        self._encoding = yaml.reader.Reader(data).encoding or "utf-8"
        self._text = data.decode(self._encoding)
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        if self._text.lstrip("\ufeff") and not self._text.endswith("\n"):
            self._text += self._newline

    def to_bytes(self) -> bytes:
        return self._text.encode(self._encoding)

    def append(self, rule: dict[str, Any]) -> None:
        pairs = [f"{key}: {_flow(value)}" for key, value in rule.items()]
        key, rules = self._find_rules()
        items = rules.value or []
        if isinstance(rules, yaml.SequenceNode) and rules.flow_style:
            at = rules.end_mark.index - 1
            at = self._content_end(items[-1]) if items else at
            self._splice(at, at, ", " * bool(items) + _flow(rule))
            return
        if items:
            column = self._dash_of(items[-1]).column
            at = self._line_end(self._content_end(items[-1]))
            pattern = re.compile(_INNER_COMMENTS % (column + 1))
            comments = pattern.match(self._text, at)
            at = comments.end() if comments else at
        else:
            column = key.start_mark.column + 2
            at = self._line_end(key.end_mark.index)
        indent = " " * column
        self._splice(
            at, at, f"{indent}- " + f"\n{indent}  ".join(pairs) + "\n"
        )

    def remove(self, index: int) -> None:
        key, rules = self._find_rules()
        item = rules.value[index]
        end = self._content_end(item)
        if rules.flow_style:
            start = item.start_mark.index
            if comma := re.match(r"\s*,\s*", self._text[end:]):
                end += comma.end()
            elif comma := re.search(r",\s*\Z", self._text[:start]):
                start = comma.start()
            self._splice(start, end, "")
            return
        dash = self._dash_of(item)
        start, end = dash.index - dash.column, self._line_end(end)
        comments = re.findall(r"(?m)^ *#[^\r\n]*", self._text[start:end])
        key_line = self._text[key.start_mark.index : start]
        if len(rules.value) == 1 and key_line.strip() == "rules:":
            start = key.start_mark.index - key.start_mark.column
        self._splice(start, end, "".join(f"{line}\n" for line in comments))

    def _find_rules(self) -> tuple[Any, Any]:
        """The nodes of the key `rules` and its value. This first edits the
        text until the key exists, and its value is a list or is left out."""
        root: Any = yaml.compose(self._text, yaml.SafeLoader)
        is_mapping = isinstance(root, yaml.MappingNode)
        is_flow = is_mapping and root.flow_style
        pairs = root.value if is_mapping else []
        found = [pair for pair in pairs if pair[0].value == "rules"]
        if not found:
            if is_flow:
                at = root.start_mark.index + 1
                self._splice(at, at, "rules: []" + ", " * bool(pairs))
            else:
                ending = re.search(r"(?m)^\.\.\.\s|\Z", self._text)
                at = ending.start() if ending else 0
                column = pairs[0][0].start_mark.column if pairs else 0
                self._splice(at, at, " " * column + "rules:\n")
            return self._find_rules()
        key, rules = found[0]
        start, end = rules.start_mark.index, self._content_end(rules)
        if isinstance(rules, yaml.MappingNode):
            # One rule may stand where the list is expected.
            rule = self._text[start:end].replace("\r\n", "\n")
            indented = "- " + rule.replace("\n", "\n  ")
            self._splice(
                start, end, f"[{rule}]" if rules.flow_style else indented
            )
        elif isinstance(rules, yaml.ScalarNode) and (rules.value or is_flow):
            self._splice(start, end, " []" if is_flow else "")
        else:
            return key, rules
        return self._find_rules()

    def _content_end(self, node: yaml.Node) -> int:
        """A block's own end mark lies behind the comments that follow it."""
        return max(
            int(token.end_mark.index)
            for token in yaml.scan(self._text, yaml.SafeLoader)
            if token.start_mark.index
            < token.end_mark.index
            <= node.end_mark.index
        )

    def _dash_of(self, item: yaml.Node) -> Any:
        return [
            token.start_mark
            for token in yaml.scan(self._text, yaml.SafeLoader)
            if isinstance(token, yaml.BlockEntryToken)
            and token.start_mark.index < item.start_mark.index
        ][-1]

    def _line_end(self, index: int) -> int:
        return self._text.index("\n", index - 1) + 1

    def _splice(self, start: int, end: int, text: str) -> None:
        text = text.replace("\n", self._newline)
        self._text = self._text[:start] + text + self._text[end:]


def _flow(value: Any) -> str:
    """A value on one line. Text is quoted, as it may hold `#` or `: `."""
    if isinstance(value, dict):
        pairs = (f"{_flow(k)}: {_flow(v)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if (
        re.fullmatch("[a-z_]+|h[1-6]", value)
        and yaml.safe_load(value) == value
    ):
        return str(value)
    style = "'" if value.isprintable() else '"'
    return yaml.safe_dump(
        value, default_style=style, allow_unicode=True, width=1 << 20
    ).rstrip("\n")
