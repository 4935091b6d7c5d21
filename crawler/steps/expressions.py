"""`{{ env.NAME | filter }}` in config values, run in Jinja's sandbox."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from utils.secrets import Secrets

if TYPE_CHECKING:
    from jinja2.sandbox import SandboxedEnvironment

# A user name is hidden in logs, but may well be a word of the manual.
_NAMES_A_PERSON = re.compile(r"(USER|LOGIN|NAME|MAIL)$", re.IGNORECASE)


class ExpressionError(ValueError):
    pass


class _Environment:
    """The environment variables. Each one that is read becomes a secret."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def __getitem__(self, name: str) -> Any:
        from jinja2 import StrictUndefined

        if name not in os.environ:
            hint = f"the environment variable {name} is not set"
            return StrictUndefined(hint)
        value = os.environ[name]
        self._secrets.add(value, in_pages=not _NAMES_A_PERSON.search(name))
        return value


class Expressions:
    def __init__(
        self, filters: Mapping[str, Callable[..., Any]], secrets: Secrets
    ) -> None:
        self._filters = filters
        self._env = _Environment(secrets)
        self._expanded: dict[str, str] = {}

    @cached_property
    def _jinja(self) -> "SandboxedEnvironment":
        from jinja2 import StrictUndefined
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        jinja = ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, keep_trailing_newline=True
        )
        jinja.filters.update(self._filters)
        return jinja

    def expand(self, text: str) -> str:
        if "{{" not in text:
            return text
        if text not in self._expanded:
            try:
                template = self._jinja.from_string(text)
                self._expanded[text] = template.render(env=self._env)
            except Exception as error:
                # A plugin's filter may raise anything.
                raise ExpressionError(str(error)) from None
        return self._expanded[text]

    def expand_all(self, value: Any) -> Any:
        """Expand every text within lists and mappings."""
        if isinstance(value, dict):
            return {key: self.expand_all(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.expand_all(each) for each in value]
        return self.expand(value) if isinstance(value, str) else value
