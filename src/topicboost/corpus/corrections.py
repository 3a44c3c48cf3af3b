"""A text that several inputs hold counts only in the last one that labels it.

So a later file corrects an earlier one, and a file of all rows can be given as the unlabelled ones beside
those that are labelled so far. Rows of one input never replace each other: `audit` lists their conflicts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.corpus.part import Part
from topicboost.parallel.shards import Shards, each
from topicboost.text.documents import Label
from topicboost.text.tokens import FINGERPRINTS


class Labellings(NamedTuple):
    """One row for each labelled document."""

    texts: np.ndarray  # fingerprints
    inputs: np.ndarray  # the number of its input
    labels: np.ndarray  # equal for equal sets of labels


class LastLabellings(NamedTuple):
    """For each labelled text, the last input that labels it."""

    texts: np.ndarray  # sorted fingerprints
    inputs: np.ndarray
    n_changed: int  # texts to which an earlier input gave other labels


def apply_corrections(
    parts: Shards[Part], input_of_part: Sequence[int], classes: list[Label]
) -> tuple[Shards[Part], list[Label], list[str]]:
    """The parts without the rows that are replaced, the classes that are left, and what to tell the user."""
    before = np.sum(list(parts.map(_row_counts).fetch()), axis=0)
    last = parts.map(_labellings, each(input_of_part)).combine(_last_labellings)
    parts = parts.map(_without_replaced, each(input_of_part), last)
    after = np.sum(list(parts.map(_row_counts).fetch()), axis=0)

    is_left = after[2:] > 0  # A misspelt label that was corrected everywhere is no class.
    if not is_left.all():
        parts = parts.map(Part.renumbered, (np.cumsum(is_left) - 1).tolist(), int(is_left.sum()))
    n_unlabelled, n_labelled = (before - after)[:2].tolist()
    counts = {
        "Labels changed by a later file, which wins": last.map(_n_changed).only(),
        "Labelled rows left out because a later file labels the same text": n_labelled,
        "Unlabelled rows left out because another file labels the same text": n_unlabelled,
    }
    left = [label for label, kept in zip(classes, is_left, strict=True) if kept]
    return parts, left, [f"{what}: {count:,}." for what, count in counts.items() if count]


def _row_counts(part: Part) -> np.ndarray:
    """The unlabelled rows, the labelled rows, and then the rows of each class."""
    by_class = np.bincount(part.labels.indices, minlength=part.labels.shape[1])
    return np.append(np.bincount(part.weights > 0, minlength=2), by_class)


def _labellings(part: Part, input_number: int) -> Labellings:
    rows = np.flatnonzero((part.weights > 0) & (np.diff(part.tokens.bounds) > 0))
    class_keys = np.random.default_rng(0).integers(FINGERPRINTS, size=part.labels.shape[1])
    labels = part.labels[rows].astype(np.int64) @ class_keys
    return Labellings(part.fingerprints[rows], np.full(len(rows), input_number), labels)


def _last_labellings(pieces: Sequence[Labellings]) -> LastLabellings:
    texts, inputs, labels = map(np.concatenate, zip(*pieces, strict=True))
    distinct_texts, numbers = np.unique(texts, return_inverse=True)
    last = np.zeros(len(distinct_texts), np.int64)
    np.maximum.at(last, numbers, inputs)
    wins, labelled_texts = inputs == last[numbers], texts + labels
    overruled = ~np.isin(labelled_texts[~wins], labelled_texts[wins])
    return LastLabellings(distinct_texts, last, len(np.unique(numbers[~wins][overruled])))


def _without_replaced(part: Part, input_number: int, last: LastLabellings) -> Part:
    if not len(last.texts):
        return part
    places = np.searchsorted(last.texts, part.fingerprints).clip(max=len(last.texts) - 1)
    is_labelled = last.texts[places] == part.fingerprints
    return part.take(~is_labelled | (last.inputs[places] == input_number))


def _n_changed(last: LastLabellings) -> int:
    return last.n_changed
