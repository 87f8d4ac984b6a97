"""NLTK's reader on the WordNet that sensegraph downloads, so that NLTK's own is not needed."""

import warnings
import zipfile
from functools import cache
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from sensegraph._util.cache import Cache
from sensegraph._util.home import Home
from sensegraph._util.provenance import Provenance
from sensegraph.loaders import downloads
from sensegraph.loaders.wordnet import FOR_NLTK, database_files


class _Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would map this WordNet to its own download."""


@cache
def wordnet_reader() -> WordNetCorpusReader:
    home = Home.find()

    def write(path: Path) -> None:
        texts = database_files(downloads.fetch(downloads.WORDNET, home.downloads), FOR_NLTK)
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in texts.items():  # offsets count bytes
                archive.writestr(f"wordnet/{name}", text.replace("\r\n", "\n"))
        path.chmod(0o644)  # NLTK refuses a file or folder that others may write
        path.parent.chmod(0o755)

    wanted = Provenance("nltk", 1, {"wordnet": downloads.WORDNET.sha256})
    path = Cache(home.cache).file(wanted, ".zip", write)
    nltk.data.path.append(str(path.parent))  # NLTK reads nowhere else
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _Reader(nltk.data.ZipFilePathPointer(str(path), "wordnet/"), None)
