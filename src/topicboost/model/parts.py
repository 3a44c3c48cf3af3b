"""What a trained model is made of, and how those parts score documents."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from topicboost.errors import DataError
from topicboost.model.familiarity import Familiarity
from topicboost.model.guessed import GuessedTexts
from topicboost.model.labels import Labels
from topicboost.model.scorer import Inputs, Scorer
from topicboost.model.seen import SeenTexts
from topicboost.parallel.threads import thread_map
from topicboost.pretrained.encoder import Encoder
from topicboost.text.documents import Documents, Fields
from topicboost.text.tokenizer import Tokenizer
from topicboost.topic_space.fitted import FittedTopics

Kind = TypeVar("Kind")
_ENCODED_CHARACTERS, _ENCODED_DOCUMENTS = 10_000_000, 20_000  # in a batch: some tens of megabytes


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
    encoder: Encoder | None = None  # if a scorer reads its vectors
    seen: SeenTexts | None = None  # recognises the labelled training texts
    familiarity: Familiarity | None = None  # tells documents that are unlike the training ones
    guessed: GuessedTexts | None = None  # recognises the unlabelled texts that it learned guesses for


def inputs_of(model: ModelParts, documents: Documents) -> Inputs:
    """The documents as the model's scorers read them."""
    tokens = model.tokenizer.tokenize(documents)
    if model.encoder is None:
        return Inputs(tokens, np.empty((len(documents), 0), np.float32))
    return Inputs(tokens, model.encoder.encode(documents.openings()))


def score_inputs(model: ModelParts, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
    """The (documents, classes) scores, and whether the model knows anything of each document."""
    results = [scorer.score(inputs) for scorer in model.scorers]
    scores = sum((scores for scores, _ in results), model.bias)
    if model.guessed is not None:
        scores *= model.guessed.factors(inputs.tokens)[:, None]
    known = np.logical_or.reduce([known for _, known in results])
    if not known.all():
        scores[~known] = model.labels.prior_scores
    return scores, known


def score_documents(model: ModelParts, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
    """`score_inputs` from raw text."""
    scores, known = map_inputs(model, documents, score_inputs)
    return scores, known


def map_inputs(
    model: ModelParts, documents: Documents, function: Callable[[ModelParts, Inputs], tuple[np.ndarray, ...]]
) -> tuple[np.ndarray, ...]:
    """The arrays that `function` gives, each with a row for each document, from a batch on each thread."""

    def apply(batch: Documents) -> tuple[np.ndarray, ...]:
        return function(model, inputs_of(model, batch))

    if model.encoder is None:
        results = thread_map(apply, documents.batches())
    else:  # Encoding is nearly all of the work. It has its own threads, and is fastest on many texts at once.
        results = list(map(apply, documents.batches(_ENCODED_CHARACTERS, _ENCODED_DOCUMENTS)))
    if len(results) == 1:
        return results[0]
    return tuple(map(np.concatenate, zip(*results, strict=True)))


def scorer_of(model: ModelParts, kind: type[Kind]) -> Kind | None:
    """The model's scorer of the class `kind`, if it has one."""
    return next((scorer for scorer in model.scorers if isinstance(scorer, kind)), None)


def topics_of(model: ModelParts) -> FittedTopics:
    """The model's topics, or an error that says why it has none."""
    if model.topic_model is None:
        raise DataError("This model has no topics: it was trained with words in their place.")
    return model.topic_model
