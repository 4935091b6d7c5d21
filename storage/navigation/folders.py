"""The hierarchy that addresses imply, for pages that no menu places."""

from collections.abc import Collection, Sequence

_PACKAGE = "package-summary.html"
_HOME_NAMES = (
    "",
    "index.htm",
    "module-summary.html",
    "overview-summary.html",
    _PACKAGE,
    "index.php",
    "index.xhtml",
    "default.htm",
    "readme.html",
    "README.html",
)


def folder_of(key: str) -> str:
    return key[: key.rfind("/") + 1]


def above(folder: str) -> str:
    """The enclosing folder, or "" above a host."""
    return folder_of(folder[:-1])


def common_folder(keys: Sequence[str]) -> str:
    folder, last = folder_of(min(keys)), max(keys)
    while not last.startswith(folder):
        folder = above(folder)
    return folder


class FolderHomes:
    """Finds the home of each folder: the page that stands for it."""

    def __init__(self, pages: Collection[str]) -> None:
        self._pages = pages
        self._homes: dict[str, str | None] = {}
        self._in_use: set[str] = set()
        for folder in map(folder_of, pages):
            while folder and folder not in self._in_use:
                self._in_use.add(folder)
                folder = above(folder)

    def home(self, folder: str) -> str | None:
        if folder not in self._homes:
            names = [folder + name for name in _HOME_NAMES]
            names += [folder[:-1] + end for end in (".html", ".htm", "")]
            self._homes[folder] = next(
                (name for name in names if name in self._pages), None
            )
        return self._homes[folder]

    def offer(self, key: str) -> None:
        """Make `key` the home of its folder, if that has none."""
        if self.home(folder_of(key)) is None:
            self._homes[folder_of(key)] = key

    def is_home(self, key: str) -> bool:
        return self.home(folder_of(key)) == key

    def leads(self, key: str) -> bool:
        """Whether the page is `x.html`, and the home of pages in `x/`."""
        folder = key.rsplit(".htm", 1)[0] + "/"
        return folder in self._in_use and self.home(folder) == key

    def owner(self, folder: str) -> str:
        """The nearest home at or above a folder, else the host's name."""
        return self._nearest(folder, "")

    def parent(self, key: str) -> str:
        return self._nearest(folder_of(key), key)

    def _nearest(self, folder: str, key: str) -> str:
        host = folder.partition("/")[0]
        while folder:
            home = self.home(folder)
            # Java packages are siblings, however their folders nest.
            if home and home != key and not _both_packages(home, key):
                return home
            folder = above(folder)
        return host


def _both_packages(one: str, other: str) -> bool:
    return one.endswith(_PACKAGE) and other.endswith(_PACKAGE)
