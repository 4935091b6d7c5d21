"""Mirror real sites from loopback, and score each against its source."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean

from benchmarks.quality.corpus import Spec, read_list, unpack
from benchmarks.quality.score import Score, score

_HERE = Path(__file__).resolve().parent
_MAIN = [sys.executable, str(_HERE.parents[1] / "main.py")]
# The pages name outside hosts, which a proxy that is not there keeps us from.
_FENCE = {
    "http_proxy": "http://127.0.0.1:9",
    "https_proxy": "http://127.0.0.1:9",
    "no_proxy": "127.0.0.1",
}


class _CorpusHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        """The scores are all that is printed."""


class _CleanUrls(_CorpusHandler):
    def translate_path(self, path: str) -> str:
        file = super().translate_path(path)
        return f"{file}.html" if os.path.isfile(f"{file}.html") else file


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("quality", description=__doc__)
    add = parser.add_argument
    lists = sorted(file.stem for file in _HERE.glob("*.yaml"))
    add("names", nargs="*", metavar="SITE", help="by default, the whole list")
    add("--list", default="wild", choices=lists)
    add("--every", type=int, default=1, help="score every n-th page")
    add("--show", type=int, default=2, help="misses to print for a measure")
    return parser.parse_args()


def _mirror(spec: Spec, folder: Path) -> None:
    kind = _CleanUrls if spec.get("clean_urls") else _CorpusHandler
    handler = partial(kind, directory=spec["root"])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{spec.get('start', '')}"
        run = subprocess.run(
            [*_MAIN, url, "--dir", str(folder)],
            env=os.environ | _FENCE,
            capture_output=True,
            text=True,
        )
        server.shutdown()
    if run.returncode:
        print(f"  exit {run.returncode}: {run.stderr[-500:]}")


def _reported_files(folder: Path) -> set[Path]:
    command = [*_MAIN, "check", "--json", "--dir", str(folder)]
    report = json.loads(
        subprocess.run(command, capture_output=True).stdout or "{}"
    )
    entries = report.get("faults", []) + report.get("doubts", [])
    return {(folder / entry["file"]).resolve() for entry in entries}


def _measure(spec: Spec, options: argparse.Namespace) -> Score:
    if not spec["root"].is_dir():
        unpack(spec)
    if not spec["root"].is_dir():
        print(f"  left out: its entry says how to make {spec['root']}")
        return Score()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _mirror(spec, folder)
        result = score(
            spec["root"],
            spec,
            folder / "output",
            options.every,
            _reported_files(folder),
        )
    for name, total in result.total.items():
        share = f"{result.percent(name):6.2f}%"
        print(f"  {name:15}{share}  {result.passed[name]}/{total}")
        for miss in result.misses[name][: options.show]:
            print(f"      {miss}")
    return result


def main() -> None:
    options = _parse_arguments()
    specs = read_list(_HERE / f"{options.list}.yaml")
    if unknown := set(options.names) - specs.keys():
        sys.exit(
            f"The list {options.list} has no {', '.join(sorted(unknown))}."
        )
    results = []
    for name in options.names or specs:
        print(name, flush=True)
        results.append(_measure(specs[name], options))
    # Each site counts once, whatever its size.
    print("The mean of the sites")
    for name in dict.fromkeys(each for r in results for each in r.total):
        shares = [r.percent(name) for r in results if r.total[name]]
        print(f"  {name:15}{mean(shares):6.2f}%")


main()
