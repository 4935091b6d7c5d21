"""`{{ env.NAME | filter }}` in config values, run in Jinja's sandbox."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from utils.secrets import Secrets

if TYPE_CHECKING:
    from jinja2.sandbox import SandboxedEnvironment

# These variables are not secret. Their values also occur in the manual's text
# and addresses, where redacting them would do damage.
_NOT_SECRET = re.compile(
    r"(USER|NAME|MAIL|HOST|LANG|VERSION|BASE_URL)$", re.IGNORECASE
)


class ExpressionError(ValueError):
    """An expression in the config cannot be evaluated."""


class _Environment:
    """The `env` of an expression. It adds each secret value to `read`."""

    def __init__(self, read: list[str]) -> None:
        self._read = read

    def __getitem__(self, name: str) -> Any:
        from jinja2 import StrictUndefined

        if name not in os.environ:
            hint = f"the environment variable {name} is not set"
            return StrictUndefined(hint)
        if not _NOT_SECRET.search(name):
            self._read.append(os.environ[name])
        return os.environ[name]


class Expressions:
    """Evaluates expressions, and records the secrets that they read."""

    def __init__(
        self, filters: Mapping[str, Callable[..., Any]], secrets: Secrets
    ) -> None:
        self._filters, self._secrets = filters, secrets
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
            self._expanded[text] = self._render(text)
        return self._expanded[text]

    def _render(self, text: str) -> str:
        read: list[str] = []
        try:
            template = self._jinja.from_string(text)
            result = template.render(env=_Environment(read))
        except Exception as error:
            # A plugin's filter may raise anything.
            raise ExpressionError(str(error) or repr(error)) from None
        finally:
            for secret in read:
                self._secrets.add(secret)
        if read and not any(secret.strip() in result for secret in read):
            # A filter has changed the secret, so the result is a secret too.
            self._secrets.add(result)
        return result

    def expand_all(self, value: Any) -> Any:
        """Expand every text within lists and mappings."""
        if isinstance(value, dict):
            return {key: self.expand_all(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.expand_all(each) for each in value]
        return self.expand(value) if isinstance(value, str) else value
