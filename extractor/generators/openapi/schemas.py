"""JSON schemas as type names and tables of properties."""

from collections.abc import Iterator
from html import escape

from extractor.generators.openapi import markup
from extractor.generators.openapi.description import DescriptionNode

_COMBINATIONS = {"allOf": " and ", "oneOf": " or ", "anyOf": " or "}
_FACTS = {
    "default": "Default",
    "const": "Always",
    "minimum": "Minimum",
    "maximum": "Maximum",
    "exclusiveMinimum": "Exclusive minimum",
    "exclusiveMaximum": "Exclusive maximum",
    "multipleOf": "Multiple of",
    "minLength": "Minimum length",
    "maxLength": "Maximum length",
    "minItems": "Minimum items",
    "maxItems": "Maximum items",
    "pattern": "Pattern",
    "example": "Example",
    "examples": "Examples",
}
_FLAGS = {
    "deprecated": "Deprecated",
    "nullable": "May be null",
    "readOnly": "Read only",
    "writeOnly": "Write only",
    "uniqueItems": "Items are unique",
}


class Schemas:
    """Writes JSON schemas. A named one is written once, and then linked."""

    def __init__(self, root: DescriptionNode, id_prefix: str) -> None:
        self._id_prefix = id_prefix
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()
        self._named: list[tuple[str, DescriptionNode]] = []
        for path, group in (
            ("components/schemas", root["components"]["schemas"]),
            ("definitions", root["definitions"]),
        ):
            for name, schema in group.items():
                step = name.replace("~", "~0").replace("/", "~1")
                self._add(f"{root.url}#/{path}/{step}", name, schema)
                target = schema.reference
                if target and not target.startswith(f"{root.url}#"):
                    self._names.setdefault(target, name)

    def _add(self, reference: str, name: str, schema: DescriptionNode) -> None:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        self._names[reference] = name
        self._named.append((name, schema))

    def sections(self) -> str:
        """Every named schema. Call it last: writing one may name another."""
        html = ""
        for name, schema in self._named:
            body = self.describe(schema.resolved()) or markup.paragraph("any")
            ids = (f"{self._id_prefix}model-{name}", f"schema/{name}")
            html += markup.section(3, name, body, ids)
        return html

    def describe(self, schema: DescriptionNode, label: str = "Type") -> str:
        return (
            markup.labelled(label, self.type_of(schema))
            + self.notes(schema)
            + self.properties(schema)
        )

    def type_of(self, schema: DescriptionNode) -> str:
        if reference := schema.reference:
            if reference not in self._names:
                last = reference.rstrip("#").rpartition("/")[2]
                name = last.removesuffix(".yaml").removesuffix(".json")
                self._add(reference, name, schema)
            name = self._names[reference]
            return markup.link(name, f"#{self._id_prefix}model-{name}")
        for key, word in _COMBINATIONS.items():
            parts = filter(None, map(self.type_of, schema[key].each()))
            if joined := word.join(dict.fromkeys(parts)):
                return joined
        if schema["items"]:
            return f"array of {self.type_of(schema['items']) or 'any'}"
        values = schema["additionalProperties"]
        if values.items() and (kind := self.type_of(values)):
            return f"map of {kind}"
        names = [each.text for each in schema["type"].each()]
        name = " or ".join(names) or schema["type"].text
        name = name or ("object" if schema["properties"] else "")
        form = schema["format"].text
        return escape(f"{name} ({form})" if form else name)

    def notes(self, schema: DescriptionNode) -> str:
        """Its description and its constraints."""
        facts = [f"{text}." for key, text in _FLAGS.items() if schema[key]]
        if choices := schema["enum"].each() or schema["items"]["enum"].each():
            shown = (markup.code(each.text or "null") for each in choices)
            facts.append(f"One of {', '.join(shown)}.")
        facts += [
            f"{label}: {markup.code(text)}."
            for key, label in _FACTS.items()
            if (text := schema[key].text)
        ]
        if name := schema["discriminator"]["propertyName"].text:
            facts.append(f"Told apart by {markup.code(name)}.")
        about = schema["description"] or schema["title"]
        html = markup.prose(about) + markup.paragraph(" ".join(facts))
        for key in _COMBINATIONS:
            html += "".join(map(self.notes, schema[key].each()))
        return html

    def properties(self, schema: DescriptionNode, prefix: str = "") -> str:
        header = ("Property", "Type", "Required", "Description")
        return markup.table(header, list(self._rows(schema, prefix)))

    def _rows(
        self, schema: DescriptionNode, prefix: str
    ) -> Iterator[tuple[str, ...]]:
        """A row for each property, with those of inner objects after it."""
        required = {each.text for each in schema["required"].each()}
        for name, inner in schema["properties"].items():
            path = f"{prefix}.{name}" if prefix else name
            kind, notes = self.type_of(inner), self.notes(inner)
            needed = "yes" if name in required else ""
            yield markup.code(path), kind, needed, notes
            yield from self._rows(inner, path)
        if schema["items"]:
            yield from self._rows(schema["items"], f"{prefix}[]")
        if (values := schema["additionalProperties"]).items():
            yield from self._rows(values, f"{prefix}.*".lstrip("."))
        for key in _COMBINATIONS:
            for number, part in enumerate(schema[key].each(), 1):
                option = "" if key == "allOf" else f"(option {number})"
                yield from self._rows(part, prefix + option)
