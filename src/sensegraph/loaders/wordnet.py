"""WordNet 3.0's database files (wndb(5WN), senseidx(5WN)) as the graph's tables."""

import hashlib
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import dropwhile
from pathlib import Path, PurePosixPath
from typing import TypeVar

import pandas as pd

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import LEXNAMES
from sensegraph.core.schema import POINTERS
from sensegraph.core.sense_names import KEY_POS, sense_key
from sensegraph.loaders.archives import members
from sensegraph.loaders.files import chunks

_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_FILES = {"index.sense"} | {
    name for suffix in _SUFFIXES.values() for name in (f"data.{suffix}", f"{suffix}.exc")
}
FOR_NLTK = (
    _FILES | {"lexnames", "cntlist.rev"} | {f"index.{suffix}" for suffix in _SUFFIXES.values()}
)
# WordNet lists most pointers from both ends. The inverse symbols (~, %, -) are left out here.
_SYMBOLS = dict(zip("@ @i #m #p #s * > ;c ;r ;u < \\ ^ ! & $ + =".split(), POINTERS, strict=True))
_SYMMETRIC = {"!", "&", "$", "+", "="}
# A few quotations lack their closing quote, or their opening one.
_QUOTATION = re.compile(r'"((?:(?!; ")[^"])+)"?|(?<=; )([^";]+)"(?=;|$)')
_LEADS_TO_A_QUOTATION = ("e.g.", "e.g.,", "as in", "the phrase", "the expression")
_USAGE_NOTE = re.compile(r'"; (\(`[^"]*\))')
# Princeton's release: its number of synsets, and a hash of their ids.
_PRINCETON = 117_659, "8d62785575cb94e0f5823485bc7ad00d6e3d0b79c990f334337aa86eef86ed36"
_Parsed = TypeVar("_Parsed")


def read_wordnet(path: Path) -> dict[str, pd.DataFrame]:
    """Tables by name, from a folder, zip file or tar file that holds the database files."""
    texts = database_files(path, _FILES)
    synsets, forms, pointers = [], {}, set()
    for suffix in _SUFFIXES.values():
        for synset, own_forms, own_pointers in _lines(path, texts, f"data.{suffix}", _synset):
            synsets.append(synset)
            forms[synset[0]] = own_forms
            pointers.update(own_pointers)
    senses = list(_lines(path, texts, "index.sense", _sense))
    _check_whole(path, forms, senses, pointers)
    _check_offsets(path, list(forms))

    names = _names(synsets, forms, senses)
    edges = pd.DataFrame(sorted(pointers), columns=["type", "start", "end"], dtype="str")
    entries = {(word, synset[-1]) for word, synset, *_ in senses}
    irregular = {
        (form, lemma, pos)
        for pos, suffix in _SUFFIXES.items()
        for form, *lemmas in _lines(path, texts, f"{suffix}.exc", _words)
        for lemma in lemmas
        if (lemma, pos) in entries
    }
    return {
        "Synset": pd.DataFrame(
            [(id_, names[id_], id_[-1], *rest) for id_, _, *rest in synsets],
            columns=["id", "name", "pos", "gloss", "examples", "lexname"],
        ),
        "Word": pd.DataFrame({"text": sorted({word for word, _ in entries})}),
        "Inflection": pd.DataFrame({"text": sorted({row[0] for row in irregular})}, dtype="str"),
        "HAS_SENSE": pd.DataFrame(
            [(word, synset, forms[synset][word], *rest) for word, synset, *rest in senses],
            columns=["start", "end", "form", "key", "number", "count"],
        ),
        "FORM_OF": pd.DataFrame(sorted(irregular), columns=["start", "end", "pos"], dtype="str"),
        **{name: edges.loc[edges["type"] == name, ["start", "end"]] for name in POINTERS},
    }


def database_files(path: Path, names: set[str]) -> dict[str, str]:
    """The text of these files of WordNet 3.0, by name."""
    folders: dict[PurePosixPath, dict[str, bytes]] = defaultdict(dict)
    for name, data in members(path, lambda name: name.name in names):
        folders[name.parent][name.name] = data
    versions = {_version(files): files for files in folders.values() if "data.noun" in files}
    if not versions:
        raise SensegraphError(f"{path} holds no WordNet: there is no data.noun in it.")
    if "3.0" not in versions:
        raise SensegraphError(
            f"{path} holds WordNet {', '.join(versions)}. Only WordNet 3.0 can be loaded, "
            "since the models and evaluation sets use its senses."
        )
    if missing := _FILES - set(versions["3.0"]):
        raise SensegraphError(f"The WordNet in {path} lacks {', '.join(sorted(missing))}.")
    return {
        name: "".join(chunks(io.BytesIO(data), f"{path}: {name}"))
        for name, data in versions["3.0"].items()
    }


def _version(files: dict[str, bytes]) -> str:
    found = re.search(rb"Word[Nn]et (\d[\d.]*) Copyright", files["data.noun"][:5000])
    return found[1].decode() if found else "of an unstated version"


def _lines(
    path: Path, texts: dict[str, str], name: str, parse: Callable[[str], _Parsed]
) -> Iterator[_Parsed]:
    for number, line in enumerate(texts[name].splitlines(), 1):
        if line[:1].strip():  # licence lines start with spaces
            try:
                yield parse(line)
            except (ValueError, LookupError):
                raise SensegraphError(
                    f"{path}: {name}, line {number} is cut short or not in WordNet's format."
                ) from None


def _words(line: str) -> list[str]:
    return [word.replace("_", " ") for word in line.split()]


def _synset(line: str) -> tuple[tuple, dict[str, str], list[tuple[str, str, str]]]:
    head, gloss = line.split("|", 1)
    fields = head.split()
    id_ = _synset_id(fields[0], fields[2])
    count_at = 4 + 2 * int(fields[3], 16)
    forms: dict[str, str] = {}
    for word in fields[4:count_at:2]:
        form = word.removesuffix("(a)").removesuffix("(p)").removesuffix("(ip)").replace("_", " ")
        forms.setdefault(form.lower(), form)
    pointers = []
    for at in range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4):
        symbol, other = fields[at], _synset_id(fields[at + 1], fields[at + 2])
        if symbol in _SYMBOLS and other != id_:
            flip = symbol in _SYMMETRIC and other < id_
            pointers.append((_SYMBOLS[symbol], *((other, id_) if flip else (id_, other))))
    synset = (id_, fields[2], *split_gloss(gloss.strip()), LEXNAMES[int(fields[1])])
    return synset, forms, pointers


def split_gloss(gloss: str) -> tuple[str, list[str]]:
    """The definition, with any quotation or note on usage that belongs to it, and the examples."""

    def continues_definition(quotation: re.Match) -> bool:
        before = gloss[: quotation.start()].rstrip()
        in_brackets = before.count("(") > before.count(")") and not before.endswith(";")
        return in_brackets or before.endswith(_LEADS_TO_A_QUOTATION)

    examples = list(dropwhile(continues_definition, _QUOTATION.finditer(gloss)))
    cut = examples[0].start() if examples else len(gloss)
    definition = gloss[:cut].strip(";:, \t")
    if definition.count('"') == 1:
        definition = definition.replace('"', "")
    notes = _USAGE_NOTE.findall(gloss, cut)
    return " ".join([definition, *notes]), [each[1] or each[2] for each in examples]


def _synset_id(offset: str, kind: str) -> str:
    return f"{offset}-{'a' if kind == 's' else kind}"


def _sense(line: str) -> tuple[str, str, str, int, int]:
    key, offset, number, count = line.split()
    lemma, rest = (key := sense_key(key)).split("%")
    return lemma.replace("_", " "), f"{offset}-{KEY_POS[rest[0]]}", key, int(number), int(count)


def _check_whole(path: Path, forms: dict[str, dict[str, str]], senses: list, pointers: set) -> None:
    """Files that were cut at the end of a line no longer agree with each other."""
    in_data = {(word, synset) for synset, words in forms.items() for word in words}
    odd = {synset for _, synset in in_data ^ {sense[:2] for sense in senses}}
    odd |= {end for _, *ends in pointers for end in ends if end not in forms}
    if odd or not senses:
        raise SensegraphError(
            f"The WordNet in {path} is incomplete: index.sense and the data files disagree on "
            f"{len(odd):,} synsets, such as {min(odd, default='none')}. Get a fresh copy."
        )


def _check_offsets(path: Path, ids: list[str]) -> None:
    """An id is a place in a file, so a WordNet that was compiled again has other ids."""
    size, digest = _PRINCETON
    if len(ids) >= size and hashlib.sha256(" ".join(sorted(ids)).encode()).hexdigest() != digest:
        raise SensegraphError(
            f"The WordNet in {path} has other offsets than Princeton's release of 3.0, as Debian's "
            "package and other rebuilt copies do. Its synset ids would match nobody else's. "
            "Load Princeton's with --wordnet 3.0."
        )


def _names(synsets: list, forms: dict[str, dict[str, str]], senses: list) -> dict[str, str]:
    """NLTK's names. It numbers a word's satellite adjectives among themselves."""
    kinds = {id_: kind for id_, kind, *_ in synsets}
    satellites: Counter[str] = Counter()
    names = {}
    for word, synset, _, number, _ in sorted(senses, key=lambda sense: sense[3]):
        if kinds[synset] == "s":
            satellites[word] += 1
            number = satellites[word]
        if word == next(iter(forms[synset])):
            names[synset] = f"{word.replace(' ', '_')}.{kinds[synset]}.{number:02}"
    return names
