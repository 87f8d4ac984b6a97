"""A corpus and its gold keys, from files or by the name of a standard one."""

from dataclasses import replace
from pathlib import Path

from sensegraph._util.errors import SensegraphError
from sensegraph._util.home import Home
from sensegraph.core.options import CORPORA
from sensegraph.evaluation.scoring import Keys
from sensegraph.loaders.corpora import Corpus, read_corpus, read_keys


def open_corpus(data: Path, gold: Path | None) -> tuple[Corpus, Keys]:
    """A file wins over a name."""
    name, keys = str(data).lower(), Keys()
    if name in CORPORA and not data.is_file():
        corpus, keys = _fetch(name)
    elif data.exists() or data.suffix:
        corpus = read_corpus(data)
    else:
        raise SensegraphError(f"{data} is neither a file nor one of {', '.join(CORPORA)}.")
    if gold and not (keys := read_keys(gold, corpus)):
        raise SensegraphError(f"{gold} holds no sense keys.")
    return corpus, keys


def _fetch(name: str) -> tuple[Corpus, Keys]:
    from sensegraph.loaders import downloads

    files = downloads.CORPORA.get(name, downloads.CORPORA["all"])
    text, key_file = (downloads.fetch(file, Home.find().downloads) for file in files)
    corpus = read_corpus(text)
    keys = read_keys(key_file, corpus)
    if name in downloads.CORPORA:
        return corpus, keys
    # ALL is the five sets end to end, with each one's name before its ids.
    prefix = f"{name}."
    documents = [
        replace(
            document,
            id=document.id.removeprefix(prefix),
            instances=[
                replace(each, id=each.id.removeprefix(prefix)) for each in document.instances
            ],
        )
        for document in corpus.documents
        if document.id.startswith(prefix)
    ]
    own = {id_.removeprefix(prefix): keys[id_] for id_ in keys if id_.startswith(prefix)}
    return replace(corpus, documents=documents), own
