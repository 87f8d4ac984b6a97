"""Write the batches of senses for which sentences are wanted. See sentences.md."""

import argparse
from pathlib import Path

import numpy as np
from wordfreq import zipf_frequency

from sensegraph import Graph
from sensegraph.core.lexicon import NOUN, POS, VERB, Lexicon
from sensegraph.core.morphology import FUNCTION_WORDS

SINGLE_WORD_SENSES, PHRASAL_SENSES, SENSES_PER_BATCH = 24_500, 1_500, 250
PARTICLES = "up down out off on in over away back through around along apart aside".split()


def most_frequent(lexicon: Lexicon, words: dict[int, float], senses: int) -> list[int]:
    """The first words by frequency that have so many senses between them."""
    ranked = sorted(words, key=lambda word: -words[word])
    sizes = lexicon.sizes.reshape(-1, 4).sum(axis=1)[ranked]
    return ranked[: np.searchsorted(np.cumsum(sizes), senses) + 1]


def chosen_words(lexicon: Lexicon) -> list[int]:
    sizes = lexicon.sizes.reshape(-1, 4)
    single, phrasal = {}, {}
    for word, text in enumerate(lexicon.words):
        verb, _, particle = text.partition(" ")
        if text.isalpha() and len(text) > 2 and text not in FUNCTION_WORDS:
            if sizes[word].sum() > 1:
                single[word] = zipf_frequency(text, "en")
        elif particle in PARTICLES and sizes[word, VERB]:
            phrasal[word] = zipf_frequency(verb, "en")
    return most_frequent(lexicon, single, SINGLE_WORD_SENSES) + most_frequent(
        lexicon, phrasal, PHRASAL_SENSES
    )


def sentences_wanted(lexicon: Lexicon, sense: int) -> int:
    if lexicon.counts[sense] >= 10 or lexicon.proper[sense]:
        return 2 if lexicon.entries[sense] % 4 == NOUN else 1
    return 3 if lexicon.entries[sense] % 4 == NOUN or lexicon.counts[sense] in (1, 2) else 2


def main(out: Path) -> None:
    lexicon = Graph().snapshot(linked=False).knowledge.lexicon
    lemmas = lexicon.lemmas(np.arange(len(lexicon.names)))
    words = np.random.default_rng(0).permutation(chosen_words(lexicon))
    batches: list[list[int]] = [[]]
    for word in words.tolist():
        if len(batches[-1]) >= SENSES_PER_BATCH:
            batches.append([])
        batches[-1] += range(lexicon.first_sense[4 * word], lexicon.first_sense[4 * word + 4])
    out.mkdir(parents=True, exist_ok=True)
    for number, senses in enumerate(batches):
        lines = []
        for line, sense in enumerate(senses, 1):
            entry, synset = lexicon.entries[sense], lexicon.synsets[sense]
            word = lexicon.words[entry // 4]
            if lexicon.ranks[sense] == 0:
                lines.append(f"# {word} {POS[entry % 4]}")
            synonyms = ", ".join([each for each in lemmas[synset] if each != word][:2])
            gloss = " ".join(lexicon.glosses[synset].split()[:18])
            lines.append(f"{line} x{sentences_wanted(lexicon, sense)} {synonyms}: {gloss}")
        (out / f"{number:03}.txt").write_text("\n".join(lines) + "\n")
        (out / f"{number:03}.keys").write_text("\n".join(lexicon.keys[s] for s in senses) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    main(**vars(parser.parse_args()))
