"""The folder that the site is written to, which may hold the owner's own files too.

A page is ours if it opens with a mark that has its own path. So a copy of one is the owner's.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

from ttycade import files
from ttycade.errors import UserError

PLACES = "*.html", "players/*.html", "games/*.html"
OPENING_BYTES = 400


def mark(page: str, stamp: str = "") -> str:
    """`stamp` stands for whatever the page was made from."""
    return f"Written by ttycade site: {page} {stamp}"


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.written = 0

    def has(self, page: str, stamp: str = "") -> bool:
        """Whether that page of ours is there."""
        if not (path := self._root / page).is_file():
            return False
        with path.open("rb") as file:
            return f"<!-- {mark(page, stamp)}".encode() in file.read(OPENING_BYTES)

    def require_free(self, pages: Iterable[str]) -> None:
        for page in pages:
            if (self._root / page).exists() and not self.has(page):
                raise UserError(
                    f"{self._root / page} is not one of the site's pages, and would be "
                    "overwritten: move it, or choose another folder"
                )

    def write(self, page: str, parts: Iterable[bytes]) -> None:
        (path := self._root / page).parent.mkdir(parents=True, exist_ok=True)
        files.replace(path, parts)
        self.written += 1

    def update(self, page: str, data: bytes) -> None:
        if not (self.has(page) and (self._root / page).read_bytes() == data):
            self.write(page, [data])

    def delete_all_but(self, pages: Collection[str]) -> int:
        """Returns how many."""
        paths = (path for place in PLACES for path in self._root.glob(place))
        found = (path.relative_to(self._root).as_posix() for path in paths)
        stale = [page for page in found if page not in pages and self.has(page)]
        for page in stale:
            (self._root / page).unlink(missing_ok=True)
        return len(stale)
