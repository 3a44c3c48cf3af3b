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
    predicted: Label | list[Label] | None  # a list for multi-label data; None below the threshold
    confidence: float  # the probability that `predicted` is right, whole
    top: list[tuple[Label, float]]  # the likeliest labels, best first
    known: bool  # False if the text has no known word, so that the answer is only the commonest label
    unfamiliar: bool = False  # True if the text is unlike the training documents


def check_answer_settings(top_k: int, threshold: float | None) -> None:
    if not isinstance(top_k, Integral) or top_k < 1:
        raise SettingError(f"top-k must be a whole number of at least 1, not {top_k!r}.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise SettingError(f"The threshold is a probability, from 0 to 1, not {threshold!r}.")


def confidences(probabilities: np.ndarray, chosen: np.ndarray, multilabel: bool) -> np.ndarray:
    """The probability that each answer is right; with several labels, that the whole set is."""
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
    likeliest = probabilities[np.arange(len(ranked))[:, None], ranked].tolist()
    tops = [
        list(zip(*row, strict=True)) for row in zip(labels.classes[ranked].tolist(), likeliest, strict=True)
    ]
    best: list[tuple[Any, float]] = [top[0] for top in tops]
    if labels.multilabel:
        chosen = labels.chosen(probabilities)
        sure = confidences(probabilities, chosen, True).tolist()
        best = list(zip((labels.classes[row].tolist() for row in chosen), sure, strict=True))
    marks = [False] * len(tops) if unfamiliar is None else unfamiliar.tolist()
    return ResultList(
        Answer(predicted if confidence >= (threshold or 0) else None, confidence, top, any_word, mark)
        for (predicted, confidence), top, any_word, mark in zip(
            best, tops, known.tolist(), marks, strict=True
        )
    )
