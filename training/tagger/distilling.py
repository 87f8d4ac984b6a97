"""Teaching the fine-tuned context model what a larger encoder makes of unlabelled text.

The sense vectors stay as they are, so the teacher's outputs mean what the student's do.
"""

from collections import Counter
from functools import partial
from itertools import cycle
from pathlib import Path

import torch
from torch import Tensor

from sensegraph._util import disk, progress
from sensegraph.encoder.glosses import gloss_texts
from training.tagger import losses, sources
from training.tagger.batches import Document, Tensors
from training.tagger.fine_tuning import Words, report
from training.tagger.material import MIX, Material
from training.tagger.network import POSITIONS, Model, WordEncoder
from training.tagger.optimizing import fit

TEACHER = "sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130"
FIXED_LAYERS = 4  # the teacher's first, to save time
LESSON = {"prose": 24, "definitions": 14}  # windows in a step
BESIDE_LESSON = {name: 1 + count // 4 for name, count in MIX.items()}
STUDENT_RATES = dict.fromkeys(("encoder", "cases", POSITIONS), 2e-4) | {"head": 7e-4}
TEACHERS_SHARE = 0.7  # of a lesson; the rest is the student's own first opinion
OVERCONFIDENCE = 1.4  # of a fine-tuned student


class School:
    def __init__(self, student: Model, material: Material, work: Path) -> None:
        self._student, self._material, self._work = student, material, work
        for value in student.weights.values():
            value.requires_grad_(False)

    def distil(self, teacher: str, corpora: Path, steps: int) -> None:
        student, path = self._student, self._work / "lessons.pt"
        if not path.exists():
            lessons = self._lessons(self._trained_teacher(teacher, steps // 2), corpora, steps // 2)
            with disk.replacing(path) as scratch:
                torch.save(lessons, scratch)
        stream = cycle(torch.load(path))

        def loss() -> Tensor:
            (batch, taught), with_links = next(stream), self._material.rng.random() < 0.5
            words, taught = student.words(batch), taught.float()
            found, wanted = (losses.score(student, w, batch, with_links) for w in (words, taught))
            return (
                losses.on_teacher(found, wanted, batch)
                + losses.on_topics(student, words, losses.topics(student, taught, batch), batch)
                + 0.25 * self._on_labels(student.words, BESIDE_LESSON)
            )

        check = partial(report, student, student.words, self._material)
        fit(student.weights, STUDENT_RATES, loss, steps, self._work / "student.pt", check)

    def _on_labels(self, words: Words, mix: dict[str, int]) -> Tensor:
        chosen, with_links = self._material.deal(mix)
        batch = self._material.batch(chosen)
        found = losses.score(self._student, words(batch), batch, with_links)
        return losses.on_labels(found, batch)

    def _trained_teacher(self, name: str, steps: int) -> WordEncoder:
        teacher = WordEncoder(name, self._student.layout, self._material)
        self._imitate(teacher, 1 + steps // 50)
        layers = range(FIXED_LAYERS, teacher.body.config.num_hidden_layers)
        rates = {f"encoder.layer.{number}.": 8e-5 for number in layers} | {"head": 1e-3}
        loss = partial(self._on_labels, teacher, MIX)
        check = partial(report, self._student, teacher, self._material)
        fit(teacher.weights, rates, loss, steps, self._work / "teacher.pt", check)
        return teacher

    @torch.no_grad()
    def _imitate(self, teacher: WordEncoder, batches: int) -> None:
        """Start the teacher's head as the ridge regression to the student's outputs."""
        some = [self._material.batch(self._material.deal(MIX)[0]) for _ in range(batches)]
        outputs = torch.cat([*map(self._student.words, some)]) / OVERCONFIDENCE
        hidden = torch.nn.functional.pad(torch.cat([*map(teacher.hidden, some)]), (0, 1), value=1)
        gram = (hidden.T @ hidden).double()
        ridge = 0.01 * gram.diagonal().median() * torch.eye(len(gram))
        head = torch.linalg.solve(gram + ridge, (hidden.T @ outputs).double())
        teacher.head.weight.copy_(head[:-1].T)
        teacher.head.bias.copy_(head[-1])

    @torch.no_grad()
    def _lessons(
        self, teacher: WordEncoder, corpora: Path, count: int
    ) -> list[tuple[Tensors, Tensor]]:
        material, lessons = self._material, []
        definitions = gloss_texts(material.knowledge.lexicon)
        for name, texts in (("prose", sources.unlabelled(corpora)), ("definitions", definitions)):
            material.add(name, (Document(sources.Labelled(text, []), Counter()) for text in texts))
        share = torch.full((teacher.head.out_features,), TEACHERS_SHARE)
        share[self._student.layout.topic] = 0  # topics stay the student's own
        with progress.bar("Writing lessons", count, "lessons") as bar:
            for _ in range(count):
                batch = material.batch(material.deal(LESSON)[0])
                both = torch.lerp(self._student.words(batch), teacher(batch), share)
                lessons.append((batch, both.half()))
                bar.update()
        return lessons
