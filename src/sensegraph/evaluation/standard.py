"""A corpus and its gold keys, from files or by the name of a standard one."""

from dataclasses import replace
from pathlib import Path

from sensegraph._util.errors import SensegraphError
from sensegraph._util.home import Home
from sensegraph.core.options import CORPORA
from sensegraph.evaluation.scoring import Keys
from sensegraph.loaders.corpora import Corpus, all_words_corpus, read_corpus, read_keys, read_xml
from sensegraph.loaders.files import ending
from sensegraph.loaders.inline_corpora import keyed_corpus, read_labelled_spans, ufsac_texts
from sensegraph.loaders.semcor import read_semcor, semcor_text


def open_corpus(data: Path, gold: Path | None) -> tuple[Corpus, Keys]:
    """A file wins over a name."""
    name, keys = str(data).lower(), Keys()
    if name in CORPORA and not data.is_file():
        corpus, keys = _fetch(name)
    elif data.exists() or data.suffix:
        keys = (corpus := _read(data)).gold
    else:
        raise SensegraphError(f"{data} is neither a file nor one of {', '.join(CORPORA)}.")
    if gold and not (keys := read_keys(gold, corpus)):
        raise SensegraphError(f"{gold} holds no sense keys.")
    return corpus, keys


def _read(path: Path) -> Corpus:
    if ending(path.name) in (".jsonl", ".ndjson"):
        return read_labelled_spans(path)
    if path.is_dir() or ending(path.name) in (".zip", ".tar"):
        return keyed_corpus(read_semcor(path, verbs_only_too=True), path)
    root = read_xml(path)
    if root.find(".//word[@surface_form]") is not None:
        return keyed_corpus(ufsac_texts(root), path)
    if root.find(".//s/wf") is not None:
        texts = root.findall(".//context") or [root]
        return keyed_corpus((semcor_text(t, t.get("filename", "")) for t in texts), path)
    return all_words_corpus(root, path)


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
