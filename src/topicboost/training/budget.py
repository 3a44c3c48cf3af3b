"""Bring a model within a size budget, and measure what that costs."""

from collections.abc import Callable
from dataclasses import replace

from topicboost.corpus.corpus import Corpus, Part
from topicboost.evaluation.metrics import Evaluation
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.training.merging import Trained, merged
from topicboost.training.shrinking import shrink


def train_within(
    train: Callable[[Corpus], Trained], corpus: Corpus, max_bytes: int | None
) -> tuple[Model, Evaluation]:
    """Train, note the held-out estimate in the model, and shrink it if it is over `max_bytes`.

    The cost of shrinking is measured on a fifth of the documents, by a second model that has not seen them.
    The estimate is then that of the shrunk second model.
    """
    trained = train(corpus)
    model, held_out = trained.model, trained.held_out()
    facts = {"documents": corpus.n_labelled, "held_out": held_out.headline()}
    model = replace(model, about=corpus.about | model.about | facts)
    if max_bytes is None or (small := shrink(model, max_bytes)) is model:
        return model, held_out
    rest, fifth = corpus.split()
    trial = train(rest).model
    before, held_out = (_evaluate(candidate, fifth) for candidate in (trial, shrink(trial, max_bytes)))
    features = [len(candidate.scorers[0].pack().arrays["keys"]) for candidate in (model, small)]
    shrunk = {"features": features, "micro_f1": [before.micro_f1, held_out.micro_f1]}
    return replace(small, about={**model.about, "held_out": held_out.headline(), "shrunk": shrunk}), held_out


def _evaluate(model: Model, corpus: Corpus) -> Evaluation:
    return merged(corpus.parts.map(_evaluate_part, corpus.parts.share(model)))


def _evaluate_part(part: Part, model: Model) -> Evaluation:
    evaluation = Evaluation(model.labels)
    evaluation.add(model.labels.probabilities(score_inputs(model, part.inputs)[0]), *part.labels.nonzero())
    return evaluation
