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
        self._homes: dict[str, str] = {}
        self._in_use: set[str] = set()
        for folder in map(folder_of, pages):
            while folder and folder not in self._in_use:
                self._in_use.add(folder)
                folder = above(folder)

    def home(self, folder: str) -> str:
        """The key of a folder's home, or "" if it has none."""
        if folder not in self._homes:
            names = [folder + name for name in _HOME_NAMES]
            names += [folder[:-1] + end for end in (".html", ".htm", "")]
            found = (name for name in names if name in self._pages)
            self._homes[folder] = next(found, "")
        return self._homes[folder]

    def offer(self, key: str) -> None:
        """Make `key` the home of its folder, if that has none."""
        if not self.home(folder_of(key)):
            self._homes[folder_of(key)] = key

    def is_home(self, key: str) -> bool:
        return self.home(folder_of(key)) == key

    def leads(self, key: str) -> bool:
        """Whether the page is `x.html`, and the home of pages in `x/`."""
        folder = key.rsplit(".htm", 1)[0] + "/"
        return folder in self._in_use and self.home(folder) == key

    def parent(self, key: str) -> str:
        return self.owner(folder_of(key), key)

    def owner(self, folder: str, key: str = "") -> str:
        """The nearest home at or above a folder, else the host's name.

        With `key`, it is a home that can be the parent of that page.
        """
        host = folder.partition("/")[0]
        while folder:
            home = self.home(folder)
            # Java packages are siblings, however their folders nest.
            is_package = home.endswith(_PACKAGE) and key.endswith(_PACKAGE)
            if home and home != key and not is_package:
                return home
            folder = above(folder)
        return host
