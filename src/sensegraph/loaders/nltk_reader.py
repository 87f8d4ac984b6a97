"""NLTK's reader on the WordNet that sensegraph downloads, so that NLTK's own is not needed."""

import warnings
from functools import cache, partial
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from sensegraph._util import disk
from sensegraph._util.home import Home
from sensegraph.loaders import downloads
from sensegraph.loaders.wordnet import FOR_NLTK, database_files


class _Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would map this WordNet to its own download."""


@cache
def wordnet_reader() -> WordNetCorpusReader:
    home = Home.find()
    folder = home.cache / "nltk"
    texts = cache(
        lambda: database_files(downloads.fetch(downloads.WORDNET, home.downloads), FOR_NLTK)
    )

    def write(name: str, path: Path) -> None:
        path.write_bytes(texts()[name].replace("\r\n", "\n").encode())  # offsets count bytes
        path.chmod(0o644)  # NLTK refuses a file that others may write

    for name in FOR_NLTK:
        disk.keep(folder / name, partial(write, name))
    folder.chmod(0o755)
    nltk.data.path.append(str(folder))  # NLTK reads nowhere else
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _Reader(str(folder), None)
