"""What the context model is trained to do."""

from typing import NamedTuple

from bert import Tensors
from segments import logsumexp, total
from torch import Tensor
from torch.nn import functional

from sensegraph.wsd.neural import model

_TEMPERATURE = 2


class Scores(NamedTuple):
    queries: Tensor  # by reading
    senses: Tensor  # the vectors of the batch's synsets
    rows: Tensor  # the logit of each sense of each reading
    readings: Tensor  # their logits
    norm: Tensor  # by word: the log of the summed odds of its readings, and of having no sense


def score(words: Tensor, senses: Tensor, fit: Tensor, batch: Tensors) -> Scores:
    """As wsd/scorer.py does, but for the topic and the calibration."""
    spans = (words.index_select(0, batch["first"]) + words.index_select(0, batch["last"])) / 2
    queries, owners = spans[:, : model.QUERY], batch["row_reading"]
    rows = (queries.index_select(0, owners) * senses.index_select(0, batch["row_synset"])).sum(1)
    rows = rows + spans[:, model.PROPER][owners] * batch["row_proper"] + batch["row_prior"]
    readings = (
        (spans[:, model.TRAITS :] * batch["traits"]).sum(1)
        + spans[:, model.COUNT] * batch["count"]
        + fit * logsumexp(rows, owners, len(spans))
    )
    norm = functional.softplus(logsumexp(readings, batch["first"], len(words)))
    return Scores(queries, senses, rows, readings, norm)


def on_labels(found: Scores, batch: Tensors) -> Tensor:
    owners, right, size = batch["row_reading"], batch["row_gold"], len(found.readings)
    gold, kept = total(right.float(), owners, size) > 0, found.rows.masked_fill(~right, -1e4)
    senses = (logsumexp(found.rows, owners, size) - logsumexp(kept, owners, size))[gold].sum()
    seen = gold & ~batch["masked"][batch["first"]]
    readings = (found.norm[batch["first"]] - found.readings)[seen].sum()
    readings = readings + found.norm[batch["no_sense"]].sum()
    # Telling a sense from other words' senses too keeps unseen senses' vectors meaningful.
    against_all = (found.queries[owners[right]].bfloat16() @ found.senses.bfloat16().T).float()
    on_all = functional.cross_entropy(against_all, batch["row_synset"][right])
    return (senses + 0.5 * readings) / gold.sum() + 0.15 * on_all


def on_teacher(found: Scores, taught: Scores, batch: Tensors) -> Tensor:
    """Every reading counts, by how likely the teacher finds it."""
    owners, first = batch["row_reading"], batch["first"]

    def log_shares(rows: Tensor) -> Tensor:
        soft = rows / _TEMPERATURE
        return soft - logsumexp(soft, owners, len(first))[owners]

    likely = (taught.readings - taught.norm[first]).exp()
    senses = -(likely[owners] * log_shares(taught.rows).exp() * log_shares(found.rows)).sum()
    readings = found.norm.sum() - (likely * found.readings).sum()
    # The whole query has more to teach than a few candidates: this is how much the two disagree
    # on other words' senses.
    apart = found.queries - taught.queries
    spread = ((apart @ found.senses.T.cov()) * apart).sum(1)
    return (_TEMPERATURE**2 * senses + 0.5 * readings + 0.1 * likely @ spread) / likely.sum()


def topics(words: Tensor, batch: Tensors) -> Tensor:
    sentences = batch["sentence"]
    return total(words[:, model.QUERY : model.DIMENSIONS], sentences, int(sentences[-1]) + 1)


def on_topics(words: Tensor, wanted: Tensor, batch: Tensors) -> Tensor:
    """Keeping the frozen encoder's view of each sentence keeps what it knew about topics."""
    return 1 - functional.cosine_similarity(topics(words, batch), wanted).mean()
