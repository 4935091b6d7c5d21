"""On a generated portal: the requests of `list` and of `update --quick`, and
the time left that a rate-limited crawl tells, against the truth."""

import argparse
import json
import shutil
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from benchmarks.measurement import measure
from benchmarks.server import serving
from benchmarks.sphinx_portal import SphinxPortal

# Near the end, a second is a large share of what is left.
_SHORTEST_JUDGED = 5


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks.portal", description=__doc__)
    add = parser.add_argument
    add("--manuals", type=int, default=20)
    add("--pages", type=int, default=20, help="in each manual")
    add("--spread", type=float, default=0.5, help="of the manuals' sizes")
    add("--image-every", type=int, default=0, metavar="N", help="pages")
    add("--rate", type=float, default=20, help="requests a second")
    add("--render", default="auto", choices=("auto", "never"))
    return parser.parse_args()


def _judge_time_left(events_file: Path) -> str:
    events = list(map(json.loads, events_file.read_bytes().splitlines()))
    times = [datetime.fromisoformat(e["time"]).timestamp() for e in events]
    whole = times[-1] - times[0]
    errors = [
        (event["seconds_left"] or 0) / left - 1
        for event, time in zip(events, times, strict=True)
        if event["event"] == "progress"
        and _SHORTEST_JUDGED <= (left := times[-1] - time) <= whole * 0.9
    ]
    if not errors:
        return "not judged, as the crawl was too short"
    return (
        f"{min(errors):+.0%} to {max(errors):+.0%} of the truth, in "
        f"{len(errors):,} readings from the first tenth to the last "
        f"{_SHORTEST_JUDGED} s"
    )


def _vault(mirror: Path) -> dict[Path, bytes]:
    """Without the update's note, which bears its time."""
    output = mirror / "output"
    return {
        path.relative_to(output): path.read_bytes()
        for path in output.rglob("*")
        if path.is_file() and output / "updates" not in path.parents
    }


def main() -> None:
    options = _parse_arguments()
    portal = SphinxPortal(
        options.manuals, options.pages, options.image_every, options.spread
    )
    asked: list[str] = []

    def content(path: str) -> bytes | None:
        asked.append(path)
        return portal(path)

    with tempfile.TemporaryDirectory() as name, serving(content, 0) as url:
        config, full, quick = (
            Path(name, each) for each in ("config.yaml", "full", "quick")
        )

        def requests(mirror: Path, *words: str, **settings: float) -> int:
            config.write_text(
                json.dumps({"render": options.render, **settings})
            )
            asked.clear()
            run = measure(
                *words, "--dir", str(mirror), "--config", str(config)
            )
            label = " ".join(w for w in words if w != start) or "crawl"
            print(f"{label:15}{len(asked):7,} requests {run.seconds:7.1f} s")
            return len(asked)

        start = url + portal.start
        requests(full, "list", start)
        requests(full, start, requests_per_second=options.rate)
        print("time left     ", _judge_time_left(full / "logs/events.jsonl"))
        shutil.copytree(full, quick)
        portal.rebuild(options.manuals // 2)
        share = requests(quick, "update", "--quick") / requests(full, "update")
        is_same = _vault(quick) == _vault(full)
    print(f"--quick makes {share:.1%} of the requests")
    sys.exit(None if is_same else "The two vaults differ.")


if __name__ == "__main__":
    main()
