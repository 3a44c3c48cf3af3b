"""Gather what the estimate needs from the shards, wherever they are."""

from functools import reduce

import numpy as np

from topicboost.corpus.copies import copy_groups
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import EXAMPLE, Part
from topicboost.evaluation.checks import Checks, PoolSample
from topicboost.evaluation.estimate import HeldOutEvaluation
from topicboost.evaluation.extrapolation import extrapolate
from topicboost.model.answers import confidences
from topicboost.model.labels import Labels
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.model.text_keys import text_keys
from topicboost.parallel.shards import Shards, each
from topicboost.text.tokens import FINGERPRINTS
from topicboost.training.merging import HeldOut

# The unlabelled documents that are scored. Their mean confidence is then known to about half a point.
_POOL_SAMPLE = 2_000


def labelled_keys(corpus: Corpus) -> np.ndarray:
    """The `text_keys` of the corpus's labelled documents."""
    return np.concatenate(list(corpus.parts.map(_labelled_keys).fetch()))


def evaluate_held_out(
    model: Model, shards: Shards[Part], answers: Shards[HeldOut], pool: PoolSample, labelled: np.ndarray
) -> HeldOutEvaluation:
    """The estimate from the held-out `answers` for each shard, the `pool_confidences` and `labelled_keys`."""
    by_shard = list(shards.map(_checks, answers, model.labels).fetch())
    result = extrapolate(Checks(*map(np.concatenate, zip(*by_shard, strict=True))), pool, labelled)
    if result is None:
        return HeldOutEvaluation(model.labels)
    estimate, weights = result
    ends = np.cumsum([len(checks.keys) for checks in by_shard])
    evaluations = shards.map(_evaluate, answers, model.labels, each(np.split(weights, ends[:-1])))
    held_out = reduce(HeldOutEvaluation._merge, evaluations.fetch())
    held_out.estimate = estimate
    return held_out


def pool_confidences(model: Model, corpus: Corpus, labelled: np.ndarray) -> PoolSample:
    """The model's confidence in a sample of the distinct unlabelled texts whose keys are not `labelled`."""
    if not corpus.n_unlabelled:
        return PoolSample(np.empty(0), 0)
    share = min(_POOL_SAMPLE / corpus.n_unlabelled, 1)
    scored = corpus.parts.map(_score_unlabelled, corpus.parts.share(model), share).fetch()
    keys, sure = map(np.concatenate, zip(*scored, strict=True))
    keys, firsts = np.unique(keys, return_index=True)
    sure = sure[firsts][~np.isin(keys, labelled)]
    return PoolSample(sure, len(sure) / share)


def _labelled_keys(part: Part) -> np.ndarray:
    return text_keys(part.tokens)[(part.weights > 0) & (part.rows != EXAMPLE)]


def _score_unlabelled(part: Part, model: Model, share: float) -> tuple[np.ndarray, np.ndarray]:
    has_words = np.diff(part.tokens.bounds) > 0
    wanted = (part.weights == 0) & has_words & (part.fingerprints < share * FINGERPRINTS)
    if not wanted.any():
        return np.empty(0, np.uint64), np.empty(0)
    sample, labels = part.take(wanted), model.labels
    probabilities = labels.probabilities(score_inputs(model, sample.inputs)[0])
    sure = confidences(probabilities, labels.chosen(probabilities), labels.multilabel)
    first_copies = np.unique(copy_groups(sample), return_index=True)[1]
    return text_keys(sample.tokens)[first_copies], sure[first_copies]


def _checks(part: Part, answers: HeldOut, labels: Labels) -> Checks:
    rows, probabilities = answers
    chosen, truth = labels.chosen(probabilities), part.labels[rows].astype(bool)
    groups = copy_groups(part)[rows]
    # Sums of fixed random numbers tell sets of labels apart, and agree between shards.
    label_numbers = np.random.default_rng(0).integers(2**50, size=truth.shape[1])
    return Checks(
        keys=text_keys(part.tokens)[rows],
        confidences=confidences(probabilities, chosen, labels.multilabel).astype(np.float64),
        right=(chosen == truth.toarray()).all(axis=1),
        truths=truth @ label_numbers,
        weights=1 / np.bincount(groups)[groups],
    )


def _evaluate(part: Part, answers: HeldOut, labels: Labels, weights: np.ndarray) -> HeldOutEvaluation:
    rows, probabilities = answers
    evaluation = HeldOutEvaluation(labels)
    documents, classes = part.labels[rows].nonzero()
    evaluation._add(probabilities, documents, classes, weights)
    return evaluation
