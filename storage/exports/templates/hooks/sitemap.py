"""Leaves out the sitemap, which would be empty without `site_url`."""

from pathlib import Path
from typing import Any


def on_post_build(config: Any) -> None:
    if not config.site_url:
        for name in ("sitemap.xml", "sitemap.xml.gz"):
            Path(config.site_dir, name).unlink(missing_ok=True)
