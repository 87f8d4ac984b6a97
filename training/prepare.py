"""Turn every training text into arrays, through the product's own front end."""

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import sources
from batches import NO_SENSE, READING, SOURCES
from link_labels import FOLDER, conceptnets, read_labels
from semcor import read_semcor, without_held_out
from sources import Label, Labelled

from sensegraph import ragged
from sensegraph.cypher.schema import TABLES
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import gloss_texts, text_pieces
from sensegraph.graph import Graph
from sensegraph.lexicon import Lexicon
from sensegraph.linking.ends import find_ends
from sensegraph.text.batch import Batch
from sensegraph.text.windows import windows
from sensegraph.text.words import Vocabulary
from sensegraph.wsd import model

_DOCUMENTS_PER_BATCH = 2000


class Writer:
    """Collects columns by piece, word, sentence, document and reading."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.lexicon = vocabulary, vocabulary.lexicon
        self.all_proper = model.proper_entries(self.lexicon)
        self.columns: dict[str, list[np.ndarray]] = defaultdict(list)
        self.reading_count = 0

    def add(self, source: str, documents: Iterable[Labelled]) -> list[list[dict[int, int]]]:
        """For each label of each document: by entry, the reading that could carry it."""
        found, remaining = [], (each for each in documents if each.text.strip())
        while chunk := list(islice(remaining, _DOCUMENTS_PER_BATCH)):
            found += self._add(source, chunk)
        print(source, len(found), "documents", flush=True)
        return found

    def _add(self, source: str, documents: list[Labelled]) -> list[list[dict[int, int]]]:
        cut = [list(windows(document.text, self.vocabulary)) for document in documents]
        batch = Batch([window for each in cut for window in each], self.vocabulary)
        readings, lexicon = batch.readings, self.lexicon
        state = np.zeros(len(batch.start), np.uint8)
        gold, found, first_word = [], [], 0
        starts, ends = batch.start.tolist(), batch.end.tolist()
        by_word = np.searchsorted(readings.first, np.arange(len(starts) + 1)).tolist()
        first, last, entries = (
            each.tolist() for each in (readings.first, readings.last, readings.entry)
        )
        for document, its_windows in zip(documents, cut, strict=True):
            stop = first_word + sum(len(window.words) for window in its_windows)
            found.append([])
            for label in document.labels:
                low = bisect_left(starts, label.start, first_word, stop)
                high = bisect_right(ends, label.end, first_word, stop)
                wanted = {int(lexicon.entries[sense]) for sense in label.senses}
                inside = range(by_word[low], by_word[max(low, high)])
                fitting = [r for r in inside if entries[r] in wanted and last[r] < high]
                fitting.sort(key=lambda r: (last[r] - first[r], -r))
                found[-1].append({entries[r]: self.reading_count + r for r in fitting})
                if not label.senses:
                    state[low:high] = NO_SENSE
                elif fitting and source != "assertions":
                    best = fitting[-1]
                    state[first[best]] = READING
                    own = [s for s in label.senses if lexicon.entries[s] == entries[best]]
                    gold += [(self.reading_count + best, sense) for sense in own]
            first_word = stop
        sizes = np.array([word.size for each in cut for window in each for word in window.words])
        inside = ragged.ranges(batch.piece, sizes)
        traits = model.reading_traits(batch, readings, self.all_proper) @ (
            1 << np.arange(model.TRAIT_COUNT)
        )
        new = {
            "pieces": batch.pieces[inside].astype(np.uint16),
            "word_size": sizes.astype(np.uint8),
            "word_case": batch.cases[batch.piece].astype(np.uint8),
            "word_state": state,
            "word_readings": np.diff(by_word).astype(np.uint8),
            "sentence_words": batch.sentence_lengths.astype(np.uint8),
            "document_sentences": [sum(len(window.sentences) for window in each) for each in cut],
            "document_source": [SOURCES.index(source)] * len(documents),
            "reading_span": (readings.last - readings.first).astype(np.uint8),
            "reading_entry": readings.entry.astype(np.int32),
            "reading_traits": traits.astype(np.int32),
            "gold": np.array(gold, np.int32).reshape(-1, 2),
        }
        for name, column in new.items():
            self.columns[name].append(np.asarray(column))
        self.reading_count += len(entries)
        return found


def add_assertions(
    writer: Writer, assertions: pd.DataFrame
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Columns that lead from each end of a linkable assertion to its candidates' readings."""
    lexicon = writer.lexicon
    ends = find_ends(assertions, writer.vocabulary.morphology, lexicon)
    linkable = np.flatnonzero((ends.term.reshape(2, -1) > 0).all(axis=0))
    both = np.column_stack([linkable, linkable + len(assertions)])
    terms = [each.tolist() for each in np.split(ends.term_senses, np.cumsum(ends.term_sizes))]
    documents = []
    rows = assertions.iloc[linkable][["relation", "start", "end"]].itertuples(index=False)
    for row, pair in zip(rows, ends.term[both].tolist(), strict=True):
        text, spans = sources.assertion_sentence(*row)
        labels = [Label(*span, terms[term]) for span, term in zip(spans, pair, strict=True)]
        documents.append(Labelled(text, labels))
    found = [each for pair in writer.add("assertions", documents) for each in pair]
    counts = [len(each) for each in found]
    readings = np.array([each[entry] for each in found for entry in sorted(each)])
    columns = {
        "end_readings": np.array(counts, np.uint8),
        "end_reading_steps": np.diff(readings, prepend=0).astype(np.int32),
        "end_exact": ends.exact[both].ravel(),
    }
    return columns, linkable


def labelled_assertions(labels: pd.DataFrame, lexicon: Lexicon) -> Iterable[Labelled]:
    for row in labels[labels["keys"] != ""].to_dict("records"):
        text, spans = sources.assertion_sentence(row["relation"], row["start"], row["end"])
        senses = [lexicon.sense(key) for key in row["keys"].split()]
        best = [s for s in senses if lexicon.entries[s] == lexicon.entries[senses[0]]]
        yield Labelled(text, [Label(*spans[row["side"] == "end"], best)])


def main(data: Path, nltk_corpora: Path, work: Path) -> None:
    graph = Graph()
    knowledge = graph.snapshot(linked=False).knowledge
    semcor = read_semcor(data / "semcor.zip")
    lexicon = without_held_out(knowledge.lexicon, semcor)
    tokenizer = Encoder(graph.home.cache).tokenizer
    writer = Writer(Vocabulary(lexicon, tokenizer))
    with graph.store.reading() as session:
        examples = session.read(TABLES["Synset"], ["id", "examples"]).sort_values("id")["examples"]

    for source, held_out in (("semcor", False), ("held-out", True)):
        texts = (text for text in semcor if text.held_out == held_out)
        writer.add(source, (sources.from_semcor(text, lexicon) for text in texts))
    development = (
        data / "allwords" / f"semeval2007.{name}" for name in ("data.xml", "gold.key.txt")
    )
    writer.add("semeval2007", sources.from_corpus(*development, lexicon))
    writer.add("examples", sources.from_examples(examples.tolist(), lexicon))
    writer.add("links", labelled_assertions(read_labels(FOLDER / "train.tsv"), lexicon))
    writer.add("glosses", (Labelled(gloss) for gloss in lexicon.glosses))
    writer.add("unlabelled", sources.unlabelled(nltk_corpora))
    versions = conceptnets(graph, data)
    assertions = pd.concat(versions.values(), ignore_index=True)
    arrays, linkable = add_assertions(writer, assertions)
    arrays["end_in_version_4"] = np.repeat(linkable < len(versions["4"]), 2)
    arrays["assertions"] = linkable.astype(np.int32)

    everything = np.arange(len(lexicon.synset_ids))
    pieces, arrays["gloss_lengths"] = text_pieces(
        tokenizer, gloss_texts(knowledge.lexicon, everything)
    )
    arrays["gloss_pieces"] = pieces.astype(np.uint16)
    arrays |= {name: np.concatenate(parts) for name, parts in writer.columns.items()}
    for name in ("lexnames", "synsets", "counts", "proper", "first_sense"):
        arrays[name] = getattr(lexicon, name)
    arrays |= {"pointer_ends": knowledge.pointers.ends, "pointer_types": knowledge.pointers.types}
    work.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(work / "corpus.npz", **arrays)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
