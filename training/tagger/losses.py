"""What the context model is trained to do."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from training.tagger.batches import Tensors
from training.tagger.network import Model, narrow
from training.tagger.segments import logsumexp, total

_TEMPERATURE = 2
_NEVER = -1e4


class Scores(NamedTuple):
    queries: Tensor  # by lemma candidate
    senses: Tensor  # the vectors of the batch's synsets
    rows: Tensor  # the logit of each sense of each candidate
    lemmas: Tensor  # the candidates' logits
    # By word: the log of the summed odds of its candidates and of having no sense; then the same
    # if WordNet lacked its right sense.
    norm: Tensor
    norm_if_missing: Tensor
    foreign: Tensor  # by sentence


def score(model: Model, words: Tensor, batch: Tensors, with_links: bool) -> Scores:
    """As wsd/neural/scorer.py does, but for the topic, the document and the calibration."""
    layout, senses = model.layout, model.senses(batch["synsets"], with_links)
    spans = (words.index_select(0, batch["first"]) + words.index_select(0, batch["last"])) / 2
    queries, owners = spans[:, layout.query], batch["row_lemma"]
    rows = (queries.index_select(0, owners) * senses.index_select(0, batch["row_synset"])).sum(1)
    rows = rows + spans[:, layout.proper][owners] * batch["row_proper"]
    traits = (spans[:, layout.traits] * batch["traits"]).sum(1)
    traits = traits + spans[:, layout.count] * batch["count"]

    def lemmas(prior: Tensor) -> tuple[Tensor, Tensor]:
        logits = traits + model.fit * logsumexp(rows + prior, owners, len(spans))
        return logits, functional.softplus(logsumexp(logits, batch["first"], len(words)))

    lengths = batch["sentence"].bincount()
    foreign = total(words[:, layout.foreign], batch["sentence"], len(lengths)) / lengths
    return Scores(
        queries,
        senses,
        rows + batch["row_prior"],
        *lemmas(batch["row_prior"]),
        lemmas(batch["row_prior_if_missing"])[1],
        foreign,
    )


def on_labels(found: Scores, batch: Tensors) -> Tensor:
    owners, right, size = batch["row_lemma"], batch["row_gold"], len(found.lemmas)
    gold, kept = total(right.float(), owners, size) > 0, found.rows.masked_fill(~right, _NEVER)
    senses = (logsumexp(found.rows, owners, size) - logsumexp(kept, owners, size))[gold].sum()
    seen = gold & batch["teaches_lemma"]
    lemmas = (found.norm[batch["first"]] - found.lemmas)[seen].sum()
    lemmas = lemmas + found.norm[batch["no_sense"]].sum()
    # Hiding the right sense makes any word an example of one that no sense fits.
    missing = found.norm_if_missing[batch["first"][seen & (batch["first"] == batch["last"])]].sum()
    # Telling a sense from other words' senses too keeps unseen senses' vectors meaningful.
    with narrow:
        against_all = found.queries[owners[right]] @ found.senses.T
    on_all = functional.cross_entropy(against_all.float(), batch["row_synset"][right])
    language = functional.binary_cross_entropy_with_logits(found.foreign, batch["foreign"].float())
    return (senses + 0.7 * lemmas + 0.07 * missing) / gold.sum() + 0.15 * on_all + 0.5 * language


def on_teacher(found: Scores, taught: Scores, batch: Tensors) -> Tensor:
    """Every candidate counts, by how likely the teacher finds it."""
    owners, first = batch["row_lemma"], batch["first"]

    def log_shares(rows: Tensor) -> Tensor:
        soft = rows / _TEMPERATURE
        return soft - logsumexp(soft, owners, len(first))[owners]

    likely = (taught.lemmas - taught.norm[first]).exp()
    senses = -(likely[owners] * log_shares(taught.rows).exp() * log_shares(found.rows)).sum()
    lemmas = found.norm.sum() - (likely * found.lemmas).sum()
    # The whole query has more to teach than a few candidates: this is how much the two disagree
    # on other words' senses.
    apart = found.queries - taught.queries
    spread = ((apart @ found.senses.T.cov()) * apart).sum(1)
    return (_TEMPERATURE**2 * senses + 0.5 * lemmas + 0.1 * likely @ spread) / likely.sum()


def topics(model: Model, words: Tensor, batch: Tensors) -> Tensor:
    sentences = batch["sentence"]
    return total(words[:, model.layout.topic], sentences, int(sentences[-1]) + 1)


def on_topics(model: Model, words: Tensor, wanted: Tensor, batch: Tensors) -> Tensor:
    """Keeping the frozen encoder's view of each sentence keeps what it knew about topics."""
    return 1 - torch.cosine_similarity(topics(model, words, batch), wanted).mean()
