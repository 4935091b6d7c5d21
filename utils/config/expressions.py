"""`{{ env.NAME | filter }}` in config values, run in Jinja's sandbox."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from utils.config.loading import ConfigFile, ConfigLocation
from utils.secrets import Secrets

if TYPE_CHECKING:
    from jinja2.sandbox import SandboxedEnvironment

# These variables are not secret. Their values also occur in the manual's text
# and addresses, where redacting them would do damage.
_NOT_SECRET = re.compile(
    r"(USER|NAME|MAIL|HOST|LANG|VERSION|BASE_URL)$", re.IGNORECASE
)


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

    def __init__(self, file: ConfigFile, secrets: Secrets) -> None:
        self._file, self._secrets = file, secrets
        self._expanded: dict[str, str] = {}

    @cached_property
    def _jinja(self) -> "SandboxedEnvironment":
        from jinja2 import StrictUndefined
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        return ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, keep_trailing_newline=True
        )

    def add_filters(self, filters: Mapping[str, Callable[..., Any]]) -> None:
        if filters:
            self._jinja.filters.update(filters)

    def expand(self, value: Any, *place: str | int) -> Any:
        """Expand a text, or every text within lists and mappings.

        `place` is where the config has the value, for the error message.
        """
        if isinstance(value, dict):
            return {key: self.expand(v, *place) for key, v in value.items()}
        if isinstance(value, list):
            return [self.expand(each, *place) for each in value]
        if not isinstance(value, str) or "{{" not in value:
            return value
        if value not in self._expanded:
            self._expanded[value] = self._render(value, place)
        return self._expanded[value]

    def _render(self, text: str, place: ConfigLocation) -> str:
        read: list[str] = []
        try:
            template = self._jinja.from_string(text)
            result = template.render(env=_Environment(read))
        except Exception as error:
            # A plugin's filter may raise anything.
            raise self._file.error(place, str(error) or repr(error)) from None
        finally:
            for secret in read:
                self._secrets.add(secret)
        if read and not any(secret.strip() in result for secret in read):
            # A filter has changed the secret, so the result is a secret too.
            self._secrets.add(result)
        return result
