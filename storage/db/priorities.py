"""The order in which the crawl takes the manuals of a portal.

Each manual is finished before the next begins. A task's priority is the
configured priority, with the rank of its manual in the low bits. A manual gets
the highest rank so far when its first page is stored, so it goes ahead of the
rest of the portal.
"""

from functools import cached_property

from storage.db.database import Store
from utils.roots import root_of
from utils.urls import folder_if_index

# One step of the config's `priority` outweighs this many ranks.
STEP = 1 << 24
# The keys under the folder ?1.
UNDER = "key >= ?1 AND key < ?1 || char(0x10ffff)"
SHIFT_PRIORITY = "UPDATE crawl_queue SET priority = priority + ? WHERE key = ?"


def rank_of(priority: int) -> int:
    return priority % STEP


class ManualPriorities(Store):
    """The rank of each manual that the crawl has begun, by its root."""

    @cached_property
    def _by_root(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT root, turn FROM manual_turns"))

    def __len__(self) -> int:
        return len(self._by_root)

    def __contains__(self, root: str) -> bool:
        return root in self._by_root

    def manual_of(self, key: str) -> str:
        """The root of the manual that holds a key, if its crawl has begun."""
        return root_of(key, self._by_root)

    def priority(self, key: str, priority: int) -> int:
        """A priority, raised to the rank of the manual that holds a key."""
        rank = self._by_root.get(self.manual_of(key), 0)
        return max(priority, priority - rank_of(priority) + rank)

    def page_stored(self, key: str, root: str) -> None:
        if root not in self._by_root:
            # A folder that holds manuals is a portal, and must wait for them.
            self._begin(root, 0 if self._holds_others(root) else len(self) + 1)
        elif (
            (folder := folder_if_index(key))
            and self.manual_of(key) == root != folder
            and self._holds_others(root)
        ):
            # A folder under a portal: a product, or a manual that has no style
            # sheet of its own.
            self._begin(folder, len(self) + 1)

    def _holds_others(self, root: str) -> bool:
        return any(e != root and e.startswith(root) for e in self._by_root)

    def _begin(self, root: str, rank: int) -> None:
        if rank:
            self._raise(UNDER, root, rank)
            # The pages that led here get their images and indexes first.
            query = "SELECT last_task FROM manual_turns ORDER BY turn DESC"
            since = self._db.value(query) or 0
            self._raise("id > ?1 AND kind != 'page'", since, rank)
        last_task = self._db.get("crawl_queue", "max(id)")
        self._db.put("manual_turns", root, rank, last_task)
        self._by_root[root] = rank

    def _raise(self, where: str, bound: str | int, rank: int) -> None:
        change = f"SET priority = (priority & {-STEP}) + ?2"
        self._db.run(f"UPDATE crawl_queue {change} WHERE {where}", bound, rank)

    def start_over(self) -> None:
        self._db.run(f"UPDATE crawl_queue SET priority = priority & {-STEP}")
        self._db.run("DELETE FROM manual_turns")
        self._by_root.clear()
