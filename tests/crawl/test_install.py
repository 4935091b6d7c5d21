"""The wheel works away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

from tests.support.cli import PROJECT, environment
from tests.support.server import page

PACKAGES = ("crawler", "extractor", "storage", "utils")


def test_the_wheel_is_whole_and_mirrors_from_another_folder(serve, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    caches = shutil.ignore_patterns("__pycache__")
    for name in PACKAGES:
        shutil.copytree(PROJECT / name, source / name, ignore=caches)
    files = {p.relative_to(source).as_posix() for p in source.rglob("*.*")}
    for name in ("main.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(PROJECT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "."], cwd=source, check=True)
    (wheel,) = source.glob("*.whl")
    assert files <= set(zipfile.ZipFile(wheel).namelist())
    subprocess.run(
        [*pip, "install", *offline, "-t", target, wheel], check=True
    )

    site = serve(routes={"/": page("Home")})
    # Should the bare command find a config after all, it gets no further.
    fenced = {"https_proxy": site.url, "PYTHONPATH": str(target)}

    def docs2vault(*arguments):
        return subprocess.run(
            [target / "bin/docs2vault", *arguments],
            cwd=tmp_path,
            env=environment(**fenced),
            capture_output=True,
            text=True,
        )

    assert "usage: docs2vault" in docs2vault().stderr
    assert docs2vault(site.url).returncode == 0
    assert list(tmp_path.glob("output/markdown/*/index.md"))
