"""How much a token of each level counts in multi-level naive Bayes (§3.2)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.part import Part
from topicboost.ldaboost.levels import Level, adapt_levels
from topicboost.ldaboost.naive_bayes import NaiveBayes, TrainingSet
from topicboost.ldaboost.samples import sample_of_counts
from topicboost.model.level_features import LevelFeatures, damping
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.threads import thread_map
from topicboost.text.levels import SLOTS, slots
from topicboost.text.tokens import Tokens
from topicboost.training.stacking import fit_stack, spread

_ENOUGH_DOCUMENTS = 3_000  # to fit at most twenty weights
_LEAST_WEIGHT = 0.2  # of the average token's, so that a new document with only that level is still read


def learn_slot_weights(part: Part, held: np.ndarray, features: LevelFeatures) -> np.ndarray:
    """The weight of each slot's level, learned from the documents that are not `held` out."""
    drawn = np.flatnonzero(~held)
    drawn = drawn[np.argsort(part.fingerprints[drawn], kind="stable")[:_ENOUGH_DOCUMENTS]]
    part = part.take(np.isin(np.arange(len(held)), drawn))
    token_slots = slots(part.tokens)

    def sample_in(level: Level) -> TrainingSet:
        tokens = _only(part.tokens, np.isin(token_slots, level))
        return sample_of_counts(part, [features.as_features(features.counter.cells(tokens))], features)

    def totals_in(slot: int) -> np.ndarray:
        sample = sample_in([slot])
        return sample.weights @ sample.counts

    with single_threaded_blas():
        levels = adapt_levels(np.array(thread_map(totals_in, range(SLOTS))))
        weights = weigh_levels(thread_map(sample_in, levels)) if len(levels) > 1 else np.ones(len(levels))
    slot_weights = np.ones(SLOTS, np.float32)
    for level, weight in zip(levels, weights, strict=True):
        slot_weights[level] = weight
    return slot_weights


def weigh_levels(by_level: Sequence[TrainingSet]) -> np.ndarray:
    """Each level's weight, from how well its evidence predicts held-out labels. The average token has 1.

    Each half of the documents is scored, level by level, by a naive Bayes trained on the other half.
    """
    whole = by_level[0]._replace(counts=sum(level.counts for level in by_level))
    size = len(whole.classes)
    halves = [np.arange(start, size, 2) for start in (0, 1)]
    evidence = np.empty((len(by_level), size, whole.n_classes), np.float32)
    for scored, other in (halves, halves[::-1]):
        log_likelihoods = NaiveBayes.fit(whole.take(other)).log_likelihoods
        for number, level in enumerate(by_level):
            evidence[number, scored] = level.counts[scored] @ log_likelihoods
    evidence /= damping(whole.counts.sum(axis=1))[:, None]
    labels = csr_array(
        (np.ones(size, np.float32), whole.classes, np.arange(size + 1)), (size, whole.n_classes)
    )
    spreads = [spread(evidence.sum(axis=0))] * len(evidence)
    weights = fit_stack(list(evidence), spreads, labels, whole.weights).weights
    n_tokens = np.array([level.counts.sum() for level in by_level])
    weights = weights.clip(min=_LEAST_WEIGHT * np.average(weights, weights=n_tokens))
    return weights / np.average(weights, weights=n_tokens)


def _only(tokens: Tokens, wanted: np.ndarray) -> Tokens:
    """The same documents with only the `wanted` tokens."""
    positions = np.flatnonzero(wanted)
    return tokens._replace(ids=tokens.ids[positions], bounds=np.searchsorted(positions, tokens.bounds))
