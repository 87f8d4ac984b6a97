"""Keeping the index in step with files: how each is read, and which have moved or gone."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from sensegraph._util.errors import SensegraphError
from sensegraph.cypher import documents
from sensegraph.cypher.documents import Document
from sensegraph.cypher.index import Source, digest
from sensegraph.cypher.manifest import NotReadyError
from sensegraph.cypher.store import Store
from sensegraph.loaders import indexed_files
from sensegraph.loaders.documents import Layout, name_of
from sensegraph.loaders.indexed_files import absolute, places_of, read_named

_Digests = dict[str, str]  # by name


class FileUpdate:
    """What indexing some files and folders comes to. Making one only reads."""

    def __init__(self, store: Store, paths: Iterable[str | Path], layout: Layout) -> None:
        self._store, self._given = store, layout
        self.layouts: dict[Path, Layout] = {}
        self.moved: list[Document] = []  # under their new names
        self.removed: list[Document] = []  # records that their files no longer have
        self._failure: Exception | None = None
        held, roots = _held(store), [Path(absolute(path)) for path in paths]
        indexed = {place for each in held for place in (each.name, each.file)}
        roots = [_as_indexed(root, indexed) for root in roots]
        places = {name_of(root) for root in roots}
        # A file that needs options of its own might be skipped as no text, unless it is named.
        special = {each.file for each in held if each.file and each.layout != "{}" and each.current}
        roots += [
            Path(name) for name in sorted(special) if places & {*places_of(name)} and _is_file(name)
        ]
        files = {name_of(file): file for file in layout.files(roots)}
        self._held = _by_file(held, places, files)
        self.gone = [name for name in self._held if name not in files and not _is_file(name)]
        self._lost: dict[tuple[str, str | None], dict[str, list[str]]] = {}
        for name in self.gone:
            for each in self._held[name]:
                kind = self._lost.setdefault((Path(name).suffix, each.layout), defaultdict(list))
                kind[each.digest].append(name)
        try:
            for name, file in files.items():
                self.layouts[file] = self._follow(file, self._held.get(name) or self._origin(file))
        except (SensegraphError, OSError) as error:
            self._failure = error  # raised once the files before it are indexed

    def sources(self) -> Iterator[Source]:
        for file, layout in self.layouts.items():
            stored = indexed_files.as_json(layout)
            for name, text in read_named(file, layout):
                yield Source(name, text, name_of(file), stored)
        if self._failure:
            raise self._failure

    def rearrange(self) -> None:
        """Call this before indexing the sources, so that each finds its own node."""
        if self.removed or self.moved:
            with self._store.writing(documents_only=True) as session:
                session.finished()
                documents.rearrange(session, self.removed, self.moved)

    def _origin(self, file: Path) -> list[Document]:
        """The documents of a file that has gone, if this new file has most of their texts."""
        for (suffix, stored), holders in self._lost.items():
            layout = indexed_files.remembering(self._given, stored)
            if layout != self._given and suffix != file.suffix:
                continue
            with suppress(SensegraphError):  # it is not of this layout
                found = set(_digests(file, layout).values())
                for name in dict.fromkeys(name for each in found for name in holders.get(each, ())):
                    held = self._held[name]
                    if name in self.gone and 2 * sum(d.digest in found for d in held) >= len(held):
                        self.gone.remove(name)
                        return held
        return []

    def _follow(self, file: Path, held: list[Document]) -> Layout:
        """How to read a file that had these documents. Notes where each of them now is."""
        if not held:
            return self._given
        path, last = name_of(file), held[-1]
        layout = indexed_files.remembering(self._given, last.layout)
        stored = indexed_files.as_json(layout)
        if [each.name for each in held] == [path] and last.layout == stored:
            return layout
        digests = _digests(file, layout)
        if last.layout is None and last.name.startswith(f"{path}/"):
            _check_layout(path, layout, held, digests)
        before = indexed_files.remembering(Layout(), last.layout or stored)
        by_id = bool(layout.id_column) and layout.id_column == before.id_column
        names = _new_names(held, last.file or path, path, digests, by_text=not by_id)
        for each in held:
            if each.id not in names:
                self.removed += [each] * each.current
            elif (names[each.id], path) != (each.name, each.file or path):
                self.moved.append(each._replace(name=names[each.id], file=path, layout=stored))
        return layout


def names_within(store: Store, paths: Sequence[str]) -> list[str]:
    """The documents with these names, or in these files and folders."""
    held = _held(store)
    exact, within = {each.name for each in held}, defaultdict(set)
    for each in held:
        for place in places_of(each.name):
            within[place].add(each.name)
    names: set[str] = set()
    for given in paths:
        path = os.fsencode(absolute(given)).decode(errors="backslashreplace")
        found = {path} & exact or within.get(path.rstrip(f"/{os.sep}") or path) or {given} & exact
        if not found:
            target = os.path.realpath(path)
            hint = f" It leads to {target}, which is." if target in within else ""
            raise SensegraphError(f"{path} is not in the index.{hint} Nothing was removed.")
        names |= found
    return sorted(names)


def _held(store: Store) -> list[Document]:
    try:
        with store.reading() as session:
            return list(documents.by_name(session).values())
    except NotReadyError as error:
        if error.command:
            raise
        return []


def _as_indexed(path: Path, indexed: set[str | None]) -> Path:
    """A link to an indexed file stands for that file, unless it is indexed itself."""
    target = Path(os.path.realpath(path))
    return target if name_of(path) not in indexed and name_of(target) in indexed else path


def _by_file(
    held: list[Document], roots: set[str], files: dict[str, Path]
) -> dict[str, list[Document]]:
    """The documents below the roots. One that does not name its file is placed by its own name."""
    is_file = cache(lambda place: place in files or _is_file(place))
    groups = defaultdict(list)
    for each in held:
        places = places_of(each.file or each.name)
        if not roots.isdisjoint(places):
            groups[each.file or next(filter(is_file, reversed(places)), each.name)].append(each)
    return {
        name: group
        for name, group in groups.items()
        if name in files or any(d.current for d in group)
    }


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (Path fails on a record's id that is too long)


def _digests(file: Path, layout: Layout) -> _Digests:
    return {name: digest(text) for name, text in read_named(file, layout)}


def _check_layout(path: str, layout: Layout, held: list[Document], digests: _Digests) -> None:
    """Records that do not say how they were read must be seen to come out as before."""
    if any(digests.get(each.name) == each.digest != digest("") for each in held):
        return
    rewritten = {each.digest for each in held}.isdisjoint(digests.values())
    if not (layout.column and rewritten and any(each.name in digests for each in held)):
        raise SensegraphError(
            f"The index does not say how {path} was read, and none of its {len(held):,} records "
            "comes out as before. Give the same --column and --id-column as then, which will be "
            "remembered, or first take the file out with --remove."
        )


def _new_names(
    held: list[Document], old_path: str, path: str, digests: _Digests, *, by_text: bool
) -> dict[str, str]:
    """By id, the name that each document goes on under.

    A record that is named by its line follows its text when lines come and go above it.
    """
    places = {each.id: path + each.name.removeprefix(old_path) for each in held}
    names = {
        each.id: places[each.id] for each in held if digests.get(places[each.id]) == each.digest
    }
    if by_text:
        taken, free = set(names.values()), defaultdict[str, deque[str]](deque)
        for name, content in digests.items():
            if name not in taken:
                free[content].append(name)
        for each in sorted(held, key=lambda each: (len(each.name), each.name)):
            if each.id not in names and free[each.digest]:
                names[each.id] = free[each.digest].popleft()
    unclaimed = digests.keys() - names.values()
    return {id_: name for id_, name in places.items() if name in unclaimed} | names
