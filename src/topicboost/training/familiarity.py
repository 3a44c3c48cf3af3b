"""Learn what the training documents are like, so that a model can mark those that are not.

Labelled and unlabelled documents are sampled alike. The labelled ones alone would not do, as they may have
been picked for being hard, or be too few to place the cut.
"""

import numpy as np

from topicboost.corpus.copies import copy_groups
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import EXAMPLE, Part
from topicboost.model.familiarity import MOST_DOCUMENTS, Familiarity
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.model.vector_profile import VectorProfile
from topicboost.model.word_profile import WordProfile
from topicboost.text.tokens import FINGERPRINTS
from topicboost.training.merging import ShardFit, Trained

_LEAST_DOCUMENTS = 19  # With fewer, even the least familiar one stands for more than a twentieth.
_MOST_TOKENS = 2_000_000  # in the sample, which bounds the time that long documents take
_QUANTILES, _QUANTILE_BYTES = 200, 8
# A model is surer of the unlabelled rows that it has learned from than of new ones. A cut at 5% of them marks
# 4 to 9% of new rows, which is on average this many times too many.
_OPTIMISM = 1.3
_SHARE_OF_BUDGET = 20  # The word profile and the quantiles each take at most a twentieth of a size budget.


def fit_familiarity(trained: Trained, corpus: Corpus, max_bytes: int | None = None) -> Familiarity | None:
    """The familiarity of the model that was `trained` on `corpus`; None if it has too few documents."""
    documents, tokens = corpus.sizes.sum(axis=0).clip(min=1)
    n_shards = len(trained.shards)
    share = min(MOST_DOCUMENTS / documents, _MOST_TOKENS / tokens, 1 / n_shards)
    unlabelled = corpus.parts.map(_unlabelled, share).combine(Part.join)
    model = trained.shards.share(trained.model)
    most_bytes = (max_bytes or 2**62) // _SHARE_OF_BUDGET
    fit = trained.shards.first().map(
        _fit, trained.fits.first(), share * n_shards, unlabelled, model, most_bytes
    )
    return fit.only()


def _sampled(part: Part, share: float) -> np.ndarray:
    has_words = np.diff(part.tokens.bounds) > 0
    return (part.fingerprints < share * FINGERPRINTS) & has_words & (part.rows != EXAMPLE)


def _unlabelled(part: Part, share: float) -> Part:
    return part.take(_sampled(part, share) & (part.weights == 0))


def _fit(
    shard: Part, fit: ShardFit, share: float, unlabelled: Part, model: Model, most_bytes: int
) -> Familiarity | None:
    rows, probabilities = fit.held_out.rows, fit.held_out.probabilities
    labels = np.zeros(len(shard.rows), np.int64)
    has_label = np.diff(shard.labels.indptr) > 0
    first_labels = shard.labels.indptr[:-1][has_label]
    labels[has_label] = shard.labels.indices[first_labels]
    confidence = np.full(len(labels), np.nan)  # A row that was never held out serves the profile alone.
    labels[rows], confidence[rows] = probabilities.argmax(axis=1), probabilities.max(axis=1)
    wanted = _sampled(shard, share) & (shard.weights > 0)
    sample, labels, confidence = shard.take(wanted), labels[wanted], confidence[wanted]
    if len(unlabelled.rows):
        probabilities = model.labels.probabilities(score_inputs(model, unlabelled.inputs)[0])
        labels = np.append(labels, probabilities.argmax(axis=1))
        confidence = np.append(confidence, probabilities.max(axis=1))
        sample = Part.join([sample, unlabelled])

    # A document is held out together with its copies, or they would vouch for it.
    _, firsts, copies = np.unique(copy_groups(sample), return_index=True, return_counts=True)
    held_out = ~np.isnan(confidence[firsts])
    if held_out.sum() < _LEAST_DOCUMENTS:
        return None
    profile: WordProfile | VectorProfile
    if model.encoder is None:
        tokens, n_classes = sample.tokens.take(firsts), len(model.labels.names)
        profile, similarity = WordProfile.fit(tokens, labels[firsts], copies, n_classes, most_bytes)
    else:
        profile, similarity = VectorProfile.fit(sample.vectors[firsts], labels[firsts])
    points = min(_QUANTILES, max(_LEAST_DOCUMENTS, most_bytes // _QUANTILE_BYTES))
    optimism = _OPTIMISM if model.about.get("unlabelled") else 1
    return Familiarity.fit(profile, confidence[firsts][held_out], similarity[held_out], points, optimism)
