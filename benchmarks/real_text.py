"""The default method on the development sets of modern text: real_text.py DATA [MODEL]"""

import json
import runpy
import sys
from pathlib import Path

import msgspec

from sensegraph import Tagger
from sensegraph.evaluation.answers import answer
from sensegraph.loaders.corpora import read_corpus, read_keys

data, tagger = Path(sys.argv[1]), Tagger(model=(sys.argv[2:] or ["fast"])[0])
scorer = runpy.run_path(str(data / "real-text" / "score.py"))
passages = list(map(json.loads, (data / "real-text" / "dev.jsonl").read_text().splitlines()))
tagged = tagger.pipe_named((each["id"], each["text"]) for each in passages)
tags = [msgspec.to_builtins(tag) for some in tagged for tag in some]
for name, figure in scorer["figures"](list(scorer["judge"](passages, tags))).items():
    print(f"real text, {name}: {figure:.1f}")
for name in ("elexis-dev", "semeval2007"):
    corpus = read_corpus(data / "allwords" / f"{name}.data.xml")
    gold = read_keys(data / "allwords" / f"{name}.gold.key.txt", corpus)
    answers = answer(tagger.disambiguator, corpus)
    right = sum(id_ in answers and answers[id_][0] in keys for id_, keys in gold.items())
    print(f"{name}: {100 * right / len(gold):.1f}")
