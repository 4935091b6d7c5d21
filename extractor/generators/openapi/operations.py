"""One operation of an API: its parameters, request body and responses."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from extractor.generators.openapi import markup
from extractor.generators.openapi.description import DescriptionNode
from extractor.generators.openapi.schemas import Schemas

_METHODS = (
    *("get", "put", "post", "delete", "options"),
    *("head", "patch", "trace", "query"),
)


class Operation(NamedTuple):
    """One method on one path. `shared` are the parameters of the path."""

    title: str
    node: DescriptionNode
    shared: list[DescriptionNode]


def operations_in(paths: DescriptionNode) -> Iterator[Operation]:
    for path, entry in paths.items():
        item = entry.resolved()
        for method, node in item.items():
            if method in _METHODS:
                title = f"{method.upper()} {path}"
                yield Operation(title, node, item["parameters"].each())


def write_operation(
    operation: Operation, schemas: Schemas, level: int = 4
) -> str:
    """What stands under the operation's heading."""
    node = operation.node
    listed = operation.shared + node["parameters"].each()
    # The operation's own parameter replaces the path's of the same name.
    parameters = {
        (each["name"].text or at, each["in"].text): each
        for at, each in enumerate(map(DescriptionNode.resolved, listed))
    }.values()
    plain = [(e["name"].text, e) for e in parameters if e["in"].text != "body"]
    samples = (node["x-codeSamples"] or node["x-code-samples"]).each()
    bodies = [each for each in parameters if each["in"].text == "body"]
    bodies.append(node["requestBody"].resolved())
    parts = {
        "Parameters": _parameters(plain, schemas, "Name"),
        "Request body": "".join(_body(each, schemas) for each in bodies),
        "Responses": _responses(node["responses"], schemas),
        "Code samples": "".join(
            markup.listing(each["source"].text, each["lang"].text)
            for each in samples
        ),
    }
    if level == 4:
        parts["Callbacks"] = "".join(
            markup.section(5, each.title, write_operation(each, schemas, 6))
            for _, paths in node["callbacks"].items()
            for each in operations_in(paths.resolved())
        )
    return (
        markup.paragraph(escape(node["summary"].text))
        + "<p><strong>Deprecated.</strong></p>" * bool(node["deprecated"])
        + markup.prose(node["description"], level)
        + markup.paragraph(markup.further_reading(node))
        + markup.labelled("Operation ID", _code(node["operationId"].text))
        + markup.labelled("Authorization", requirements(node["security"]))
        + "".join(markup.section(level, *part) for part in parts.items())
    )


def _code(text: str) -> str:
    return text and markup.code(text)


def requirements(security: DescriptionNode) -> str:
    def scheme(name: str, scopes: DescriptionNode) -> str:
        wanted = ", ".join(markup.code(each.text) for each in scopes.each())
        return markup.code(name) + (wanted and f" ({wanted})")

    if security.value == []:
        return "none"
    return " or ".join(
        " and ".join(scheme(*each) for each in choice.items()) or "none"
        for choice in security.each()
    )


def _parameters(
    parameters: list[tuple[str, DescriptionNode]],
    schemas: Schemas,
    heading: str,
) -> str:
    rows = []
    inner = ""
    for name, parameter in parameters:
        media = [each["schema"] for _, each in parameter["content"].items()]
        schema = media[0] if media else parameter["schema"]
        # In Swagger 2.0 a parameter is its own schema.
        notes = schemas.notes(parameter) + schemas.notes(schema)
        place = escape(parameter["in"].text)
        kind = schemas.type_of(schema or parameter)
        required = "yes" if parameter["required"] else ""
        rows.append((_code(name), place, kind, required, notes))
        inner += schemas.properties(schema, name)
    header = (heading, "In", "Type", "Required", "Description")
    return markup.table(header, rows) + inner


def _body(body: DescriptionNode, schemas: Schemas) -> str:
    required = markup.paragraph("Required." if body["required"] else "")
    return markup.prose(body["description"]) + required + _media(body, schemas)


def _media(message: DescriptionNode, schemas: Schemas) -> str:
    """The body of a request or a response, once for types that share it."""
    types_of: dict[str, list[str]] = {}
    for name, media in message["content"].items() or [("", message)]:
        html = schemas.describe(media["schema"], "Body")
        html += markup.example(media["example"])
        for label, entry in media["examples"].items():
            each = entry.resolved()
            caption = f"Example ({each['summary'].text or label})"
            html += markup.example(each["value"] if name else entry, caption)
            html += markup.prose(each["description"]) if name else ""
        types_of.setdefault(html, []).append(_code(name))
    return "".join(
        markup.labelled("Content type", ", ".join(names)) + html
        for html, names in types_of.items()
    )


def _responses(responses: DescriptionNode, schemas: Schemas) -> str:
    html = ""
    for status, entry in responses.items():
        if status.startswith("x-"):
            continue
        response = entry.resolved()
        label = f"<strong>{escape(status)}</strong>"
        about = markup.prose(response["description"])
        if about.startswith("<p>"):
            opening = f"<p>{label} {about[3:]}"
        else:
            opening = markup.paragraph(label) + about
        headers = [(n, h.resolved()) for n, h in response["headers"].items()]
        html += (
            f"<li>{opening}{_media(response, schemas)}"
            f"{_parameters(headers, schemas, 'Header')}</li>"
        )
    return html and f"<ul>{html}</ul>"
