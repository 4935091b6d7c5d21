"""Mirror a generated site, or a folder of HTML, and print time and memory."""

import argparse
import json
import tempfile
from itertools import groupby
from pathlib import Path

from benchmarks.generated_site import GeneratedSite
from benchmarks.measurement import MemorySample, measure
from benchmarks.server import Content, from_folder, serving


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks", description=__doc__)
    add = parser.add_argument
    add("--pages", type=int, nargs="+", default=[1000], metavar="N")
    add("--site", type=Path, help="a folder to serve in their place")
    add("--render", default="auto", choices=("auto", "always", "never"))
    add("--latency", type=float, default=0, help="seconds for each reply")
    add("--rate", type=float, help="requests a second; by default, no limit")
    return parser.parse_args()


def _peaks(samples: list[MemorySample]) -> str:
    main, others, browser, _ = map(max, zip(*samples, strict=True))
    return (
        f"main {main:.0f} MB, all but the browser {others:.0f} MB, "
        f"browser {browser:.0f} MB"
    )


def _benchmark(content: Content, options: argparse.Namespace) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(content, options.latency) as url,
    ):
        config = Path(folder, "config.yaml")
        settings = {"render": options.render}
        if options.rate:
            settings["requests_per_second"] = options.rate
        config.write_text(json.dumps(settings))
        mirror = (url, "--dir", folder, "--config", str(config))
        crawl = measure(*mirror)
        print(crawl.summary)
        print(f"  crawl          {crawl.seconds:7.2f} s")
        print(f"  nothing to do  {measure(*mirror).seconds:7.2f} s")
        status = measure("status", "--dir", folder)
        print(f"  status         {status.seconds:7.2f} s")
    if crawl.samples:
        print(f"  peak memory    {_peaks(crawl.samples)}")
    if options.render == "always":
        with_browser = (each for each in crawl.samples if each.browser_id)
        for _, life in groupby(with_browser, lambda each: each.browser_id):
            print(f"  one browser    {_peaks(list(life))}")


def main() -> None:
    options = _parse_arguments()
    if options.site:
        _benchmark(from_folder(options.site), options)
    else:
        for pages in options.pages:
            _benchmark(GeneratedSite(pages), options)


main()
