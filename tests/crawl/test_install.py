"""The wheel works away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

from tests.support.cli import PROJECT, environment

PACKAGES = ("crawler", "extractor", "storage", "utils")
HANDBOOK = (
    '<meta name=generator content="Handbook 2"><div id=sheet><h1>Valves</h1>'
    "<p class=stamp>Printed on Monday.</p><p>Close the valve first.</p></div>"
)


def test_the_wheel_mirrors_with_a_plugin_beside_other_modules(serve, tmp_path):
    target, folder = tmp_path / "installed", tmp_path / "work"
    pip = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    build = ["-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run([sys.executable, *build], cwd=PROJECT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {n for n in archive.namelist() if ".dist-info/" not in n}
    assert {name.partition("/")[0] for name in names} == {"docs2vault"}
    assert names >= {
        f"docs2vault/{path.relative_to(PROJECT).as_posix()}"
        for package in PACKAGES
        for path in (PROJECT / package).rglob("*.*")
        if not {"__pycache__", "launcher"} & set(path.parts)
    }
    subprocess.run(
        [*pip, "install", "--no-compile", *offline, "-t", target, wheel],
        check=True,
    )

    shutil.copytree(PROJECT / "tests/access/example_plugin", folder)
    (record := folder / "handbook-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: handbook\nVersion: 1\n")
    (record / "entry_points.txt").write_text(
        "[docs2vault.plugins]\nhandbook = handbook_plugin:Handbook\n"
    )
    for name in ("main", *PACKAGES):
        (folder / f"{name}.py").write_text("raise SystemExit('not ours')")
    site = serve(routes={"/": HANDBOOK})
    # Should the bare command find a config after all, it gets no further.
    variables = {"https_proxy": site.url, "PYTHONPATH": f"{folder}:{target}"}

    def run(*command):
        return subprocess.run(
            command,
            cwd=folder,
            env=environment(**variables),
            capture_output=True,
            text=True,
        )

    usage = run(sys.executable, "-m", "docs2vault").stderr
    assert "usage: docs2vault" in usage
    (folder / "config.yaml").write_text("plugins: handbook\nrender: never")
    assert run(target / "bin/docs2vault", site.url).returncode == 0
    (mirrored,) = folder.glob("output/markdown/*/index.md")
    assert "Close the valve" in mirrored.read_text()
    assert "Monday" not in mirrored.read_text()
