"""Files in the index. A text file goes by its absolute path, and a record by `path/id`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sensegraph.loaders.documents import Layout, name_of
from sensegraph.loaders.files import files_below, whole


class Files:
    def __init__(self, paths: Iterable[Path], layout: Layout) -> None:
        below = (file for path in paths for file in files_below(path.resolve()))
        self._files, self._layout = list(dict.fromkeys(below)), layout
        self._read: set[str] = set()

    def documents(self) -> Iterator[tuple[str, str]]:
        for file in self._files:
            path = name_of(file)
            for id_, text in self._layout.read(file.open("rb"), path):
                name = path if id_ == path else f"{path}/{str(id_).removeprefix(path + ':')}"
                self._read.add(name)
                yield name, whole(text, name)

    def outdated(self, indexed: Iterable[str]) -> list[str]:
        """Once `documents` has ended: the records that their files no longer have."""
        groups = _by_place(indexed)
        held = (name for file in self._files for name in groups.get(name_of(file), ()))
        return [name for name in held if name not in self._read]


def names_within(paths: Iterable[Path], indexed: Iterable[str]) -> list[str]:
    """The documents in these files and folders. A path that has none stands for itself."""
    groups, places = _by_place(indexed), (name_of(path.resolve()) for path in paths)
    return sorted({name for place in places for name in groups.get(place, [place])})


def _by_place(names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        for place in (name, *map(str, Path(name).parents)):
            groups[place].append(name)
    return groups
