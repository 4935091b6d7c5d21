"""What the parts of a run that make requests are built from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from crawler.disk.source import DiskSource
from crawler.scope import URLManager
from utils.config.expressions import Expressions
from utils.config.loading import ConfigFile
from utils.config.settings import Config
from utils.records.events import EventBus
from utils.secrets import Secrets


@dataclass
class RunSettings:
    """The config and the scope of a run, with its secrets and its events.

    `root` is the mirror's folder. `disk` has the path of each source on disk,
    by the host name that the source is given.
    """

    config: Config
    file: ConfigFile
    urls: URLManager
    secrets: Secrets
    root: Path
    disk: Mapping[str, Path] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.limits = self.config.limits
        self.bus = EventBus(self.secrets)
        self.expressions = Expressions(self.file, self.secrets)

    @cached_property
    def disk_sources(self) -> dict[str, DiskSource]:
        ours = [self.root.resolve() / n for n in ("data", "logs", "output")]
        return {
            host: DiskSource(path, self.limits, ours)
            for host, path in self.disk.items()
        }
