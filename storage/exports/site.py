"""What the exports for site generators share."""

from importlib.resources import files

from jinja2 import StrictUndefined, Template

from storage.exports.project import Project
from storage.vault.parser import VaultFile


def has_math(project: Project) -> bool:
    return any(
        VaultFile(text, "portable").has_math
        for text in project.texts()
        if text.count("$") > 1
    )


def shipped(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def template(name: str, **values: object) -> str:
    """A file of `templates/`, filled in by Jinja. Values go in as they are."""
    source: Template = Template(
        shipped(name),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return source.render(values)
