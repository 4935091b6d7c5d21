"""The visits that run ahead of the crawl loop."""

import asyncio
from unittest.mock import AsyncMock, MagicMock

from crawler.commands.scratch import scratch_mirror
from crawler.crawler import DocumentationCrawler
from utils.records.tasks import Task, TaskKind


def test_overtaken_visits_do_not_let_the_window_run_empty():
    ahead = []

    def add(count, priority):
        for number in range(count):
            key = f"docs.test/{priority}/{number:02}"
            task = Task(TaskKind.PAGE, key, f"http://{key}", "", priority)
            mirror.queue.add(task)

    def commit(task, _):
        mirror.queue.finish(task)
        if task.key == "docs.test/0/04":
            add(40, priority=1)
        return None, None

    async def count_visits(task):
        await asyncio.sleep(0)
        if task.priority:
            started = [call.args[0] for call in visitor.visit.call_args_list]
            ahead.append(sum(each.priority for each in started) - len(ahead))

    visitor, committer = AsyncMock(), MagicMock(commit=commit)
    discovery = MagicMock(fall_back=lambda: False)
    with scratch_mirror() as mirror:
        add(20, priority=0)
        crawler = DocumentationCrawler(
            mirror, committer, discovery, MagicMock(), 1, None
        )
        asyncio.run(crawler.run(visitor, [TaskKind.PAGE], count_visits))
    assert len(ahead) == 40
    assert min(ahead[:25]) >= 9
