"""Files that the exports fill in or copy."""

from importlib.resources import files

from jinja2 import StrictUndefined, Template


def shipped(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def template(name: str, **values: object) -> str:
    """A file of this folder, filled in by Jinja. Values go in as they are."""
    source: Template = Template(
        shipped(name),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return source.render(values)
