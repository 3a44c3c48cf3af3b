"""Train a model, note in it what it knows of its training data, and bring it within a size budget."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np

from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import Part
from topicboost.evaluation.estimate import HeldOutEvaluation
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.model.seen import SeenTexts
from topicboost.training.estimating import evaluate_held_out, labelled_keys, pool_confidences
from topicboost.training.familiarity import fit_familiarity
from topicboost.training.merging import HeldOut, Trained
from topicboost.training.shrinking import count_features, shrink

_SEEN_SHARE = 0.05  # of a size budget, for recognising the training texts


def train_within(
    train: Callable[[Corpus], Trained], corpus: Corpus, max_bytes: int | None
) -> tuple[Model, HeldOutEvaluation]:
    """Train, note the estimate in the model, and shrink it if it is over `max_bytes`.

    The cost of shrinking is measured on a fifth of the documents, by a second model that has not seen them.
    The estimate is then that of the shrunk second model.
    """
    trained, keys = train(corpus), labelled_keys(corpus)
    model = replace(
        trained.model,
        about=corpus.about | trained.model.about | {"documents": corpus.n_labelled},
        familiarity=fit_familiarity(trained, corpus, max_bytes),
        seen=SeenTexts.of(keys, None if max_bytes is None else _SEEN_SHARE * max_bytes),
    )
    answers = trained.fits.map(attrgetter("held_out"))
    held_out = evaluate_held_out(model, trained.shards, answers, pool_confidences(model, corpus, keys), keys)
    model = _noting(model, held_out)
    if max_bytes is None or (small := shrink(model, max_bytes)) is model:
        return model, held_out

    rest, fifth = corpus.split()

    def on_the_fifth(candidate: Model) -> HeldOutEvaluation:
        answers = fifth.parts.map(_answers, fifth.parts.share(candidate))
        pool = pool_confidences(candidate, corpus, keys)
        return evaluate_held_out(candidate, fifth.parts, answers, pool, keys)

    # The second model carries what the first does, so that the same room is left for its features.
    trial = replace(train(rest).model, about=model.about, familiarity=model.familiarity, seen=model.seen)
    before, after = on_the_fifth(trial), on_the_fifth(shrink(trial, max_bytes))
    shrunk: dict[str, Any] = {"features": [count_features(model), count_features(small)]}
    if after.estimate is not None:
        shrunk["micro_f1"] = [before.micro_f1, after.micro_f1]
    return _noting(small, after, shrunk=shrunk), after


def _noting(model: Model, held_out: HeldOutEvaluation, **facts: Any) -> Model:
    """`model` with the estimate and other `facts` in its description."""
    estimate = held_out.estimate
    facts["estimate"] = None if estimate is None else estimate.to_json()
    facts["held_out"] = None if estimate is None else held_out.headline()
    return replace(model, about=model.about | facts)


def _answers(part: Part, model: Model) -> HeldOut:
    scores, _ = score_inputs(model, part.inputs)
    return HeldOut(np.arange(len(part.rows)), model.labels.probabilities(scores))
