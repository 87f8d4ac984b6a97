"""Teach the fine-tuned context model what a larger encoder makes of unlabelled text.

The sense vectors stay as they are, so the teacher's outputs mean what the student's do.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bert
import losses
import network
import sources
import teacher
import torch
from batches import Document
from bert import Tensors
from material import Material
from optimizing import fit
from torch import Tensor

from sensegraph._util import disk, progress, ragged
from sensegraph.encoder.glosses import gloss_texts
from sensegraph.wsd.neural import model

# Windows in a step, by source.
FOR_TEACHER = {"all words": 11, "verbs": 1, "examples": 50, "links": 16}
LESSON = {"prose": 24, "glosses": 14}
BESIDE_LESSON = {"all words": 2, "verbs": 1, "examples": 20, "links": 16}
TEACHER_STEPS, LESSONS, STUDENT_STEPS = 1000, 1200, 2400
STUDENT_RATES = dict.fromkeys(("encoder", bert.CASES, bert.POSITIONS), 2e-4) | {"head": 7e-4}
TEACHERS_SHARE = 0.7  # of a lesson; the rest is the student's own first opinion

Words = Callable[[Tensors], Tensor]
Lesson = tuple[Tensors, Tensor]


class School:
    def __init__(self, data: Path, start: Path) -> None:
        self.material, self.student = Material(data), network.load(start)
        senses = network.Senses(self.student, self.material.knowledge, self.material.glosses)
        every = torch.arange(len(self.material.glosses))
        with torch.no_grad():
            self._senses = [senses.of(every, with_links) for with_links in (False, True)]
        self.student_words = partial(network.words, self.student)

    def _score(self, words: Tensor, batch: Tensors, with_links: bool) -> losses.Scores:
        senses = self._senses[with_links][batch["synsets"]]
        return losses.score(words, senses, self.student["fit"], batch)

    def _on_labels(self, words: Words, mix: dict[str, int]) -> Tensor:
        chosen, with_links = self.material.deal(mix)
        batch = self.material.batch(chosen)
        return losses.on_labels(self._score(words(batch), batch, with_links), batch)

    @torch.no_grad()
    def report(self, name: str, words: Words) -> None:
        right = labelled = 0
        for batch in self.material.held_out:
            gold, sizes = batch["row_gold"].numpy(), batch["row_reading"].bincount().numpy()
            rows = self._score(words(batch), batch, True).rows.numpy()
            right += gold[ragged.argmax(rows, sizes)].sum()
            labelled += (ragged.sums(gold, sizes) > 0).sum()
        progress.say(f"The {name} has {right / labelled:.2%} of held-out SemCor right")

    def train_teacher(self) -> teacher.Teacher:
        large, material = teacher.Teacher(), self.material
        some = [material.batch(material.deal(FOR_TEACHER)[0]) for _ in range(25)]
        with torch.no_grad():  # the student is overconfident by this much
            large.imitate(some, model.CALIBRATION[0] * torch.cat([*map(self.student_words, some)]))
        loss = partial(self._on_labels, large.words, FOR_TEACHER)
        fit(
            large.weights,
            teacher.RATES,
            loss,
            TEACHER_STEPS,
            lambda: self.report("teacher", large.words),
        )
        return large

    def both(self, large: teacher.Teacher, batch: Tensors) -> Tensor:
        """Topics stay the student's own."""
        share = torch.full((model.OUTPUTS,), TEACHERS_SHARE)
        share[model.QUERY : model.DIMENSIONS] = 0
        return torch.lerp(self.student_words(batch), large.words(batch), share)

    @torch.no_grad()
    def write_lessons(self, large: teacher.Teacher, corpora: Path) -> list[Lesson]:
        material, lessons = self.material, []
        glosses = gloss_texts(material.knowledge.lexicon)
        for name, texts in (("prose", sources.unlabelled(corpora)), ("glosses", glosses)):
            material.add(name, (Document(sources.Labelled(text, []), Counter()) for text in texts))
        with progress.bar("Writing lessons", LESSONS, "lessons") as bar:
            for _ in range(LESSONS):
                batch = material.batch(material.deal(LESSON)[0])
                lessons.append((batch, self.both(large, batch).half()))
                bar.update()
        return lessons

    def train_student(self, lessons: list[Lesson], out: Path) -> None:
        def shuffled() -> Iterator[Lesson]:
            while True:
                yield from (lessons[at] for at in torch.randperm(len(lessons)))

        def loss() -> Tensor:
            (batch, taught), with_links = next(stream), self.material.rng.random() < 0.5
            words, taught = self.student_words(batch), taught.float()
            found, wanted = (self._score(each, batch, with_links) for each in (words, taught))
            return (
                losses.on_teacher(found, wanted, batch)
                + losses.on_topics(words, losses.topics(taught, batch), batch)
                + 0.25 * self._on_labels(self.student_words, BESIDE_LESSON)
            )

        def checkpoint() -> None:
            self.report("student", self.student_words)
            network.save(self.student, out)

        stream = shuffled()
        fit(self.student, STUDENT_RATES, loss, STUDENT_STEPS, checkpoint)


def kept(path: Path, make: Callable[[], object]):
    """A stage that an earlier run finished is not run again."""
    if not path.exists():
        with disk.replacing(path) as scratch:
            torch.save(make(), scratch)
    return torch.load(path, weights_only=False)


def main(data: Path, corpora: Path, work: Path, start: Path, out: Path) -> None:
    school = School(data, start)
    school.report("student", school.student_words)
    large = kept(work / "teacher.pt", school.train_teacher)
    school.report("pair", partial(school.both, large))
    school.train_student(
        kept(work / "lessons.pt", lambda: school.write_lessons(large, corpora)), out
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds semcor.zip")
    parser.add_argument("corpora", type=Path, help="nltk_data's folder of unpacked corpora")
    parser.add_argument("work", type=Path, help="a folder for the teacher and its lessons")
    parser.add_argument("--start", type=Path, default=model.WEIGHTS)
    parser.add_argument("--out", type=Path, default=model.WEIGHTS)
    main(**vars(parser.parse_args()))
