"""Swagger UI and Redoc: the page is written anew from its description.

`capture.js` puts the description into the page, so that it is part of
the kept source.
"""

from html import escape

from lxml.html import HtmlElement

from extractor.dom.parsing import parse_html
from extractor.dom.selecting import outermost, select
from extractor.generators.openapi import markup
from extractor.generators.openapi.description import (
    DescriptionNode,
    read_descriptions,
)
from extractor.generators.openapi.operations import (
    Operation,
    operations_in,
    requirements,
    write_operation,
)
from extractor.generators.openapi.schemas import Schemas
from utils.errors import PageError

_APP = ".swagger-ui, .redoc-wrap"


def prepare(document: HtmlElement) -> None:
    captured = select(document, "script#docs2vault-openapi")
    apps = outermost(select(document, _APP))
    if not captured or not apps:
        return
    try:
        roots = read_descriptions(captured[-1].text or "")
        html = "".join(
            _write(root, f"{at}-" if at else "")
            for at, root in enumerate(roots)
        )
    except RecursionError:
        raise PageError(
            "the OpenAPI description is nested too deeply"
        ) from None
    reference = parse_html(html)[1]
    reference.tag = "div"
    reference.set("class", "docs2vault-openapi")
    apps[0].addprevious(reference)
    apps[0].drop_tree()
    # Swagger UI calls every page "Swagger UI".
    for title in document.iterfind("head/title"):
        title.text = reference.findtext("h1")


def _write(root: DescriptionNode, id_prefix: str) -> str:
    """`id_prefix` keeps apart the schemas of several descriptions."""
    schemas = Schemas(root, id_prefix)
    html = _introduction(root)
    html += markup.section(2, "Authentication", _authentication(root))
    html += _tags(root, schemas)
    hooks = operations_in(root["webhooks"] or root["x-webhooks"])
    written = "".join(_operation(each, "", schemas) for each in hooks)
    html += markup.section(2, "Webhooks", written)
    return html + markup.section(2, "Schemas", schemas.sections())


def _introduction(root: DescriptionNode) -> str:
    info = root["info"]
    contact, terms = info["contact"], info["termsOfService"].text
    servers = [
        f"{markup.code(each['url'].text)} {escape(each['description'].text)}"
        for each in root["servers"].each()
    ]
    if base := root["host"].text + root["basePath"].text:
        servers.append(markup.code(base))
    people = (markup.linked(contact), escape(contact["email"].text))
    facts = {
        "Version": escape(info["version"].text),
        "Servers": ", ".join(each.strip() for each in servers),
        "Contact": ", ".join(filter(None, people)),
        "License": markup.linked(info["license"]),
        "Terms of service": markup.link("", terms),
        "See also": markup.further_reading(root),
    }
    return (
        f"<h1>{escape(info['title'].text or 'API')}</h1>"
        + markup.paragraph(escape(info["summary"].text))
        + "".join(markup.labelled(*fact) for fact in facts.items())
        + markup.prose(info["description"], top_level=2)
    )


def _authentication(root: DescriptionNode) -> str:
    schemes = root["components"]["securitySchemes"]
    rows = []
    for name, entry in (schemes or root["securityDefinitions"]).items():
        scheme = entry.resolved()
        kind = (scheme[key].text for key in ("type", "scheme", "bearerFormat"))
        notes = markup.prose(scheme["description"])
        if key_name := scheme["name"].text:
            notes += markup.labelled(scheme["in"].text, markup.code(key_name))
        for flow_name, flow in [("", scheme), *scheme["flows"].items()]:
            notes += markup.labelled("Flow", escape(flow_name))
            for key, value in flow.items():
                if key.endswith("Url"):
                    notes += markup.labelled(key, markup.code(value.text))
            for scope, about in flow["scopes"].items():
                line = f"{markup.code(scope)} {escape(about.text)}"
                notes += markup.labelled("Scope", line)
        words = escape(" ".join(filter(None, kind)))
        rows.append((markup.code(name), words, notes))
    default = markup.labelled("By default", requirements(root["security"]))
    return markup.table(("Name", "Type", "Description"), rows) + default


def _tags(root: DescriptionNode, schemas: Schemas) -> str:
    """Each operation stands once, under the first of its tags."""
    tags = {each["name"].text: each for each in root["tags"].each()}
    written = {
        name: [
            markup.prose(tag["description"], 3),
            markup.paragraph(markup.further_reading(tag)),
        ]
        for name, tag in tags.items()
    }
    for operation in operations_in(root["paths"]):
        names = [each.text for each in operation.node["tags"].each()]
        name = names[0] if names else "Operations"
        html = _operation(operation, name, schemas)
        written.setdefault(name, []).append(html)
    html = ""
    for name, parts in written.items():
        title = tags.get(name, root)["x-displayName"].text or name
        ids = (f"/{name}", f"tag/{name.replace(' ', '-')}")
        html += markup.section(2, title, "".join(parts), ids)
    return html


def _operation(operation: Operation, tag: str, schemas: Schemas) -> str:
    ids: tuple[str, ...] = ()
    # The fragments that the two apps use, since descriptions link to them.
    if name := operation.node["operationId"].text:
        ids = (
            f"/{tag}/{name}",
            f"operation/{name}",
            f"tag/{tag.replace(' ', '-')}/operation/{name}",
        )
    html = write_operation(operation, schemas) or "<p></p>"
    return markup.section(3, operation.title, html, ids)
