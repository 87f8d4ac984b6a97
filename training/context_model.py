"""Train a large teacher on the labelled text, then distil it into the small shipped encoder."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from batches import NO_SENSE, READING, ROW, Arrays, Corpus
from network import DEVICE, WORDS, Network, Prediction, Tensors, logsumexp, predict, tensors, total
from safetensors.numpy import save_file
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from sensegraph import ragged
from sensegraph.knowledge import Links
from sensegraph.wsd.model import NEIGHBOURS

# Windows in one step, by source.
TEACHER_MIX = {"semcor": 34, "examples": 110, "links": 5}
STUDENT_MIX = {"semcor": 70, "unlabelled": 150, "examples": 260, "glosses": 200}


class Samples(IterableDataset):
    def __init__(self, corpus: Corpus, mix: dict[str, int]) -> None:
        self.corpus, self.mix = corpus, mix

    def __iter__(self) -> Iterator[Arrays]:
        rng = np.random.default_rng(get_worker_info().id)
        while True:
            yield self.corpus.sample(self.mix, rng)


def train(
    network: Network,
    mix: dict[str, int],
    loss: Callable[[Tensors, float], Tensor],
    rate: float,
    minutes: float,
    refresh_every: int,
) -> None:
    """The learning rate follows the clock, so a run fits the time that it is given."""
    groups = [
        {"params": [p for n, p in network.weights.items() if n != WORDS and n.startswith(("encoder", "embeddings")) == old], "peak": peak}
        for old, peak in ((True, rate), (False, max(rate, 4e-4)))
    ]  # fmt: skip
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    network.start_head(tensors(network.corpus.sample(mix, np.random.default_rng(0))))
    loader = DataLoader(
        Samples(network.corpus, mix), None, num_workers=6, pin_memory=DEVICE == "cuda"
    )
    started, reports = time.monotonic(), 1
    for step, batch in enumerate(loader):
        if (done := (time.monotonic() - started) / (60 * minutes)) >= 1:
            break
        if step % refresh_every == 0 or step in (20, 45, 80):
            network.refresh()
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / 0.05 + 0.01, (1 - done) / 0.95)
        network.train()
        value = loss(tensors(batch), done)
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if done > reports / 10:
            reports += 1
            print(f"step {step} loss {value.item():.3f}", report(network), flush=True)
    network.refresh()
    print(f"step {step}, final", report(network), flush=True)


def with_fresh_glosses(
    network: Network,
    batch: Tensors,
    words: Tensor,
    wanted: Tensor,
    weight: Tensor,
    count: int,
    groups: tuple[str, ...],
) -> tuple[Tensor, Tensor]:
    """The batch's sense vectors, and which `count` of them carry gradients.

    Encoding every candidate's gloss would cost ten times the rest of the step, so glosses are
    drawn by how far the prediction for them is from `wanted`.
    """
    synsets = batch["synsets"]
    with torch.no_grad():
        guess = predict(batch, words, network.senses(synsets, None, groups), network.weights["fit"])
        errors = ((guess.senses.exp() - wanted).abs() + 0.03 * wanted) * weight[
            batch["row_reading"]
        ]
        need = total(errors, batch["row_synset"], len(synsets)) + 1e-6
        chosen = torch.multinomial(need, min(count, len(synsets)))
    fresh = network.encode_glosses(synsets[chosen].cpu().numpy())
    network.glosses[synsets[chosen]] = fresh.detach()
    return network.senses(
        synsets, network.glosses[synsets].index_copy(0, chosen, fresh), groups
    ), chosen


def gold_readings(batch: Tensors) -> Tensor:
    return total(batch["row_gold"].float(), batch["row_reading"], len(batch["first"])) > 0


def gold_loss(batch: Tensors, guess: Prediction) -> Tensor:
    gold = gold_readings(batch)
    senses = logsumexp(
        guess.senses.masked_fill(~batch["row_gold"], -1e4), batch["row_reading"], len(gold)
    )
    readings = (guess.readings * gold).sum() + (guess.nothing * (batch["state"] == NO_SENSE)).sum()
    return -((senses * gold).sum() + 0.5 * readings) / gold.sum()


def train_teacher(teacher: Network, minutes: float, fresh: int) -> None:
    def loss(batch: Tensors, _done: float) -> Tensor:
        words, rows = teacher.words(batch), batch["row_gold"]
        senses, chosen = with_fresh_glosses(
            teacher, batch, words, rows.float(), gold_readings(batch).float(), fresh, NEIGHBOURS
        )
        guess = predict(batch, words, senses, teacher.weights["fit"])
        # Telling a sense from other words' senses too keeps unseen senses' vectors meaningful.
        place = torch.full_like(batch["synsets"], -100).index_copy(
            0, chosen, torch.arange(len(chosen), device=DEVICE)
        )
        against_all = guess.queries[batch["row_reading"][rows]] @ senses[chosen].T
        return gold_loss(batch, guess) + 0.15 * functional.cross_entropy(
            against_all, place[batch["row_synset"][rows]]
        )

    train(teacher, TEACHER_MIX, loss, 4e-5, minutes, refresh_every=160)


@torch.no_grad()
def predictions(
    network: Network, source: str, limit: int, groups: tuple[str, ...] = NEIGHBOURS
) -> Iterator[tuple[Tensors, Tensor, Prediction]]:
    network.eval()
    for batch in map(tensors, network.corpus.sweep(source, limit)):
        words = network.words(batch)
        senses = network.senses(batch["synsets"], None, groups)
        yield batch, words, predict(batch, words, senses, network.weights["fit"])


def report(network: Network, limit: int = 126, groups: tuple[str, ...] = NEIGHBOURS) -> str:
    parts = []
    for source in ("held-out", "semeval2007"):
        right = torch.zeros(3, device=DEVICE)
        for batch, words, guess in predictions(network, source, limit, groups):
            gold, owners = gold_readings(batch), batch["row_reading"]
            best = (
                logsumexp(1e3 * guess.senses, owners, len(gold))[owners] - 1e3 * guess.senses < 0.7
            )
            top = logsumexp(1e3 * guess.readings, batch["first"], len(words)).maximum(
                1e3 * guess.nothing
            )
            read = gold & (top[batch["first"]] - 1e3 * guess.readings < 0.7)
            right += torch.stack(
                [(best & batch["row_gold"]).sum(), read.sum(), (batch["state"] == READING).sum()]
            )
        parts.append(
            f"{source}: senses {right[0] / right[2]:.4f} readings {right[1] / right[2]:.4f}"
        )
    return "; ".join(parts)


def label_assertions(teacher: Network, path: Path) -> Links:
    """Save the teacher's opinion of every end's candidates, and give its links for ConceptNet 4."""
    arrays, lexicon = teacher.corpus.arrays, teacher.corpus.lexicon
    parts = [
        (batch["readings"][:1].cpu(), (guess.senses + guess.readings[batch["row_reading"]]).cpu())
        for batch, _, guess in predictions(teacher, "assertions", 1)
    ]
    first_reading, joint = int(parts[0][0]), torch.cat([part for _, part in parts]).numpy()
    row_starts = ragged.offsets(
        lexicon.sizes[arrays["reading_entry"][first_reading:]].astype(np.int64)
    )
    readings = np.cumsum(arrays["end_reading_steps"])
    entries = arrays["reading_entry"][readings]
    scores = joint[ragged.ranges(row_starts[readings - first_reading], lexicon.sizes[entries])]
    sizes = ragged.sums(lexicon.sizes[entries], arrays["end_readings"].astype(int)).astype(int)
    probabilities = ragged.softmax(scores.astype(float), sizes[sizes > 0])
    np.savez_compressed(
        path, surprise=(-8 * np.log(probabilities + 1e-9)).round().clip(0, 80).astype(np.uint8)
    )

    best = ragged.argmax(probabilities, sizes[sizes > 0])
    synset, confidence = np.zeros(len(sizes), int), np.zeros(len(sizes))
    synset[sizes > 0], confidence[sizes > 0] = (
        lexicon.synsets[lexicon.senses(entries)[best]],
        probabilities[best],
    )
    confidence = (confidence * arrays["end_in_version_4"]).reshape(-1, 2).prod(axis=1)
    kept = confidence > 0.5
    exact = arrays["end_exact"].reshape(-1, 2).all(axis=1)[kept]
    return Links(synset.reshape(-1, 2)[kept], confidence[kept], exact, np.zeros_like(exact))


def train_student(student: Network, teacher: Network, minutes: float, fresh: int) -> None:
    corpus = student.corpus
    words_needed = corpus.sentence_word[corpus.sentences["assertions"][0]]
    taught = torch.zeros(
        words_needed, len(teacher.weights["head.bias"]), dtype=torch.half, device=DEVICE
    )
    for source in STUDENT_MIX:
        for batch, words, _ in predictions(teacher, source, ROW - 2):
            taught[batch["words"]] = words.half()
    everything = torch.arange(len(teacher.glosses), device=DEVICE)
    taught_senses, taught_fit = teacher.senses(everything).detach(), teacher.weights["fit"].detach()
    rng = np.random.default_rng(0)

    def distance(vectors: Tensor, wanted: Tensor) -> Tensor:
        return (vectors - wanted).square().sum() / (wanted - wanted.mean(0)).square().sum()

    def loss(batch: Tensors, done: float) -> Tensor:
        # Users load other ConceptNets or none, so no group of neighbours may be relied on.
        groups = NEIGHBOURS[2 * (rng.random() < 0.05) : 2 + (rng.random() < 0.6)]
        target_words = taught[batch["words"]].float()
        target = predict(batch, target_words, taught_senses[batch["synsets"]], taught_fit)
        weight, words = target.readings.exp(), student.words(batch)
        senses, chosen = with_fresh_glosses(
            student, batch, words, target.senses.exp(), weight + 0.02, fresh, groups
        )
        guess = predict(batch, words, senses, student.weights["fit"])
        on_senses = (
            target.senses.exp()
            * (target.senses - guess.senses)
            * (weight + 0.02)[batch["row_reading"]]
        )
        on_readings = (weight * (target.readings - guess.readings)).sum()
        on_readings = on_readings + (target.nothing.exp() * (target.nothing - guess.nothing)).sum()
        # Random synsets reach the senses that no text here uses.
        drawn = rng.choice(len(everything), fresh // 3)
        others = torch.as_tensor(drawn, device=DEVICE)
        vectors = torch.cat(
            [senses[chosen], student.senses(others, student.encode_glosses(drawn), groups)]
        )
        copying = distance(vectors, taught_senses[torch.cat([batch["synsets"][chosen], others])])
        copying = copying + distance(guess.queries, target.queries)
        divergence = (on_senses.sum() + 0.5 * on_readings) / weight.sum()
        return divergence + 0.1 * gold_loss(batch, guess) + (1 - 0.8 * done) * copying

    train(student, STUDENT_MIX, loss, 5e-4, minutes, refresh_every=60)
    for limit, groups in ((1, NEIGHBOURS), (ROW - 2, NEIGHBOURS), (126, NEIGHBOURS[:2])):
        print(f"windows of {limit}, {groups}:", report(student, limit, groups), flush=True)


def save(student: Network, path: Path) -> None:
    from sensegraph.encoder.network import quantized

    weights = {
        name: p.detach().cpu().numpy() for name, p in student.weights.items() if name != WORDS
    }
    halved = {
        name: value.astype(np.float16) if value.dtype == np.float32 and value.ndim == 2 else value
        for name, value in quantized(weights).items()
    }
    save_file(halved, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that holds corpus.npz")
    parser.add_argument("--teacher", type=Path, required=True, help="a folder with e5-large-v2")
    parser.add_argument(
        "--student", type=Path, required=True, help="a folder with the base encoder"
    )
    parser.add_argument("--teacher-heads", type=int, default=16)
    parser.add_argument("--minutes", type=float, nargs=2, default=(7, 10), help="teacher, student")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    corpus = Corpus(arguments.work / "corpus.npz")
    teacher = Network(arguments.teacher, arguments.teacher_heads, 0.1, corpus)
    checkpoint = arguments.work / "teacher.pt"
    if checkpoint.exists():
        teacher.load_state_dict(torch.load(checkpoint))
        teacher.refresh()
    else:
        train_teacher(teacher, arguments.minutes[0], fresh=900)
        torch.save(teacher.state_dict(), checkpoint)
    student = Network(arguments.student, 12, 0.03, corpus)
    student.use_links(label_assertions(teacher, arguments.work / "taught-links.npz"))
    train_student(student, teacher, arguments.minutes[1], fresh=2048)
    save(student, arguments.work / "student.safetensors")


if __name__ == "__main__":
    main()
