"""Train a model, note in it what is known of its accuracy, and bring it within a size budget."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

import numpy as np

from topicboost.corpus.corpus import Corpus, Part
from topicboost.evaluation.estimate import HeldOutEvaluation
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.training.estimating import evaluate_held_out, labelled_keys, pool_confidences
from topicboost.training.merging import HeldOut, Trained
from topicboost.training.shrinking import shrink


def train_within(
    train: Callable[[Corpus], Trained], corpus: Corpus, max_bytes: int | None
) -> tuple[Model, HeldOutEvaluation]:
    """Train, note the estimate in the model, and shrink it if it is over `max_bytes`.

    The cost of shrinking is measured on a fifth of the documents, by a second model that has not seen them.
    The estimate is then that of the shrunk second model.
    """
    trained, keys = train(corpus), labelled_keys(corpus)
    model = trained.model
    answers = trained.fits.map(attrgetter("held_out"))
    held_out = evaluate_held_out(model, trained.shards, answers, pool_confidences(model, corpus, keys))
    model = replace(model, about=corpus.about | model.about | {"documents": corpus.n_labelled})
    model = _with_estimate(model, held_out)
    if max_bytes is None or (small := shrink(model, max_bytes)) is model:
        return model, held_out
    rest, fifth = corpus.split()
    trial = train(rest).model
    before, held_out = (
        _evaluate(candidate, fifth, corpus, keys) for candidate in (trial, shrink(trial, max_bytes))
    )
    features = [len(candidate.scorers[0].pack().arrays["keys"]) for candidate in (model, small)]
    shrunk = {"features": features, "micro_f1": [before.micro_f1, held_out.micro_f1]}
    return _with_estimate(replace(small, about={**small.about, "shrunk": shrunk}), held_out), held_out


def _with_estimate(model: Model, held_out: HeldOutEvaluation) -> Model:
    facts = {"estimate": None, "held_out": None}
    if held_out.estimate is not None:
        facts = {"estimate": held_out.estimate.to_json(), "held_out": held_out.headline()}
    return replace(model, about=model.about | facts)


def _evaluate(model: Model, unseen: Corpus, corpus: Corpus, keys: np.ndarray) -> HeldOutEvaluation:
    answers = unseen.parts.map(_answer, unseen.parts.share(model))
    return evaluate_held_out(model, unseen.parts, answers, pool_confidences(model, corpus, keys))


def _answer(part: Part, model: Model) -> HeldOut:
    return HeldOut(np.arange(len(part.rows)), model.labels.probabilities(score_inputs(model, part.inputs)[0]))
