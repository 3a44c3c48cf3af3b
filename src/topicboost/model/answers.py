"""A prediction as a user reads it."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.labels import Label, Labels

NO_KNOWN_WORDS = "no known words"


class Answer(NamedTuple):
    predicted: Label | list[Label] | None  # a list for multi-label data; None below the threshold
    confidence: float  # the probability of the label; of several, that of the least likely
    top: list[tuple[Label, float]]  # the likeliest labels, best first
    known: bool  # False if the text has no known word, so that the answer is only the commonest label


def check_answer_settings(top_k: int, threshold: float | None) -> None:
    if not isinstance(top_k, Integral) or top_k < 1:
        raise SettingError(f"top-k must be a whole number of at least 1, not {top_k!r}.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise SettingError(f"The threshold is a probability, from 0 to 1, not {threshold!r}.")


def confidences(probabilities: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The lowest probability among each document's chosen labels; with none chosen, the highest of all."""
    return np.minimum(np.where(chosen, probabilities, 1).min(axis=1), probabilities.max(axis=1))


def answers_of(
    labels: Labels, probabilities: np.ndarray, known: np.ndarray, top_k: int, threshold: float | None
) -> list[Answer]:
    check_answer_settings(top_k, threshold)
    if top_k == 1:
        ranked = probabilities.argmax(axis=1)[:, None]
    else:
        ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, :top_k]
    likeliest = probabilities[np.arange(len(ranked))[:, None], ranked].tolist()
    tops = [
        list(zip(*row, strict=True)) for row in zip(labels.classes[ranked].tolist(), likeliest, strict=True)
    ]
    least = threshold or 0
    if not labels.multilabel:
        return [
            Answer(top[0][0] if top[0][1] >= least else None, top[0][1], top, any_word)
            for top, any_word in zip(tops, known.tolist(), strict=True)
        ]
    chosen = labels.chosen(probabilities) & (probabilities >= least)
    predicted = [labels.classes[row].tolist() for row in chosen]
    return list(map(Answer, predicted, confidences(probabilities, chosen).tolist(), tops, known.tolist()))
