"""A prediction as a user reads it."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from topicboost.errors import SettingError
from topicboost.frames import ResultList
from topicboost.model.labels import Labels
from topicboost.text.documents import Label

NO_KNOWN_WORDS = "no known words"


class Answer(NamedTuple):
    """One text's label, with how far to trust it.

    Attributes
    ----------
    predicted : label, list of labels or None
        A list for multi-label data. None if `confidence` is below the threshold that was asked for.
    confidence : float
        The probability that the label, or the whole list of labels, is right.
    top : list of (label, float)
        The likeliest labels with their probabilities, best first.
    known : bool
        False if the text has no known word, so that the answer is only the commonest label.
    unfamiliar : bool
        True if the text is unlike the training documents. About 5% of familiar texts are marked too.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, read
    >>> tickets = read("examples/tickets.csv")
    >>> classifier = TopicBoostClassifier().fit(tickets.texts, tickets.labels)
    >>> usual, odd = classifier.answer(["I was charged twice on my invoice", "Zebras graze"])
    >>> usual.predicted, usual.unfamiliar, odd.unfamiliar
    ('billing', False, True)
    """

    predicted: Label | list[Label] | None
    confidence: float
    top: list[tuple[Label, float]]
    known: bool
    unfamiliar: bool = False


def check_answer_settings(top_k: int, threshold: float | None) -> None:
    """Refuse settings that `answers_of` cannot use."""
    if not isinstance(top_k, Integral) or top_k < 1:
        raise SettingError(f"top-k must be a whole number of at least 1, not {top_k!r}.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise SettingError(f"The threshold is a probability, from 0 to 1, not {threshold!r}.")


def confidences(probabilities: np.ndarray, chosen: np.ndarray, multilabel: bool) -> np.ndarray:
    """The probability that each answer is right; for multi-label data, that the whole set is."""
    if multilabel:
        return np.where(chosen, probabilities, 1 - probabilities).prod(axis=1)
    return probabilities.max(axis=1)


def answers_of(
    labels: Labels,
    probabilities: np.ndarray,
    known: np.ndarray,
    top_k: int,
    threshold: float | None,
    unfamiliar: np.ndarray | None = None,
) -> ResultList[Answer]:
    """Each document's answer. With no `unfamiliar` mask, none is marked."""
    check_answer_settings(top_k, threshold)
    if top_k == 1:
        ranked = probabilities.argmax(axis=1)[:, None]
    else:
        ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, :top_k]
    top_labels = labels.classes[ranked].tolist()
    top_probabilities = probabilities[np.arange(len(ranked))[:, None], ranked].tolist()
    tops = [list(zip(*row, strict=True)) for row in zip(top_labels, top_probabilities, strict=True)]
    predicted: list[Any]
    if labels.multilabel:
        chosen = labels.chosen(probabilities)
        predicted = [labels.classes[row].tolist() for row in chosen]
        confidence = confidences(probabilities, chosen, True).tolist()
    else:
        predicted = [row[0] for row in top_labels]
        confidence = [row[0] for row in top_probabilities]
    if threshold:
        predicted = [
            own if sure >= threshold else None for own, sure in zip(predicted, confidence, strict=True)
        ]
    marks = [False] * len(tops) if unfamiliar is None else unfamiliar.tolist()
    return ResultList(map(Answer, predicted, confidence, tops, known.tolist(), marks))
