"""What a trained model is made of, and how those parts score documents."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from topicboost.errors import DataError
from topicboost.model.labels import Labels
from topicboost.model.scorer import Inputs, Scorer
from topicboost.parallel.threads import thread_map
from topicboost.text.documents import Documents, Fields
from topicboost.text.tokenizer import Tokenizer
from topicboost.topic_space.fitted import FittedTopics

Kind = TypeVar("Kind")


@dataclass(frozen=True, eq=False, repr=False)
class ModelParts:
    """The state of a `Model`, without the methods that users call."""

    tokenizer: Tokenizer
    scorers: tuple[Scorer, ...]
    bias: np.ndarray
    labels: Labels
    topic_model: FittedTopics | None = None
    fields: Fields = ()  # the columns to take from a data frame
    about: dict[str, Any] = field(default_factory=dict)  # how it was trained and how it scored, as JSON
    encoder: Any = None  # the pretrained encoder, if a scorer reads its vectors


def inputs_of(model: ModelParts, documents: Documents) -> Inputs:
    """The documents as the model's scorers read them."""
    return Inputs(model.tokenizer.tokenize(documents), np.empty((len(documents), 0), np.float32))


def score_inputs(model: ModelParts, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
    """The (documents, classes) scores, and whether the model knows anything of each document."""
    results = [scorer.score(inputs) for scorer in model.scorers]
    scores = sum((scores for scores, _ in results), model.bias)
    known = np.logical_or.reduce([known for _, known in results])
    if not known.all():
        scores[~known] = model.labels.prior_scores
    return scores, known


def score_documents(model: ModelParts, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
    """`score_inputs` from raw text, a batch on each thread."""
    results = thread_map(lambda batch: score_inputs(model, inputs_of(model, batch)), documents.batches())
    if len(results) == 1:
        return results[0]
    scores, known = zip(*results, strict=True)
    return np.concatenate(scores), np.concatenate(known)


def scorer_of(model: ModelParts, kind: type[Kind]) -> Kind | None:
    """The model's scorer of the class `kind`, if it has one."""
    return next((scorer for scorer in model.scorers if isinstance(scorer, kind)), None)


def topics_of(model: ModelParts) -> FittedTopics:
    """The model's topics, or an error that says why it has none."""
    if model.topic_model is None:
        raise DataError("This model has no topics: it was trained with words in their place.")
    return model.topic_model
