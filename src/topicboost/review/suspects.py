"""Rank labelled rows by how far their held-out answers dispute their labels."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from topicboost.corpus.part import Part
from topicboost.model.answers import confidences
from topicboost.model.labels import Labels
from topicboost.review.second_opinion import SecondOpinion
from topicboost.text.documents import Label
from topicboost.training.merging import ShardFit, Trained

_LISTED_CONFLICTS = 5


class Suspect(NamedTuple):
    """A row whose label is probably wrong.

    Attributes
    ----------
    row : int
        Its place among the texts, from 0.
    label : label or list of labels
        Its label as it stands; a list for multi-label data.
    predicted : label or list of labels
        The likely label, from a model that did not see this row's.
    confidence : float
        That model's confidence in `predicted`.
    doubt : float
        1 less the probability of the given label, or 0 if the model agrees with it.
    conflicts : list of int
        Other rows that have the same text and another label.
    evidence : str
        The words that point to the likely label.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> suspect = topicboost.audit(data.texts, data.labels, n=1)[0]
    >>> suspect.label == data.labels[suspect.row] != suspect.predicted
    True
    """

    row: int
    label: Any
    predicted: Any
    confidence: float
    doubt: float
    conflicts: list[int]
    evidence: str = ""


def suspects_of(trained: Trained, n: int, second: SecondOpinion | None = None) -> list[Suspect]:
    """Up to `n` disputed rows, the most doubtful first; then the other copies that differ in label."""
    by_shard = trained.fits.map(_suspects, trained.shards, trained.model.labels, second, n).fetch()
    found = [suspect for suspects in by_shard for suspect in suspects]
    found.sort(key=lambda suspect: (-suspect.doubt, suspect.row))
    doubted = [suspect for suspect in found[:n] if suspect.doubt > 0]
    conflicting = [suspect for suspect in found[len(doubted) :] if suspect.conflicts]
    return doubted + sorted(conflicting, key=_beside_its_copies)


def _beside_its_copies(suspect: Suspect) -> tuple[int, int]:
    return min(suspect.row, *suspect.conflicts), suspect.row


def _suspects(
    fit: ShardFit, part: Part, labels: Labels, second: SecondOpinion | None, n: int
) -> list[Suspect]:
    """A shard's `n` most doubtful rows, and all its conflicts: copies of a text share a shard."""
    rows, probabilities = fit.held_out
    truth, chosen = part.labels[rows].astype(bool).toarray(), labels.chosen(probabilities)
    if labels.multilabel:
        doubts = np.abs(truth - probabilities).max(axis=1)
    else:
        revised = second.revise(part, fit.held_out, truth.argmax(axis=1)) if second else probabilities
        doubts = 1 - revised[truth]
    # The only example of a label is always got wrong without it, which is no evidence against that label.
    alone = (truth & (truth.sum(axis=0) == 1)).any(axis=1)
    doubts = np.where((truth == chosen).all(axis=1) | alone, 0, doubts)
    conflicts = dict(_conflicts(part, rows, truth))
    places = {*np.argsort(-doubts, kind="stable")[:n].tolist(), *conflicts}
    sure = confidences(probabilities, chosen, labels.multilabel)

    def named(mask: np.ndarray) -> Label | list[Label]:
        names = labels.classes[mask].tolist()
        return names if labels.multilabel else names[0]

    return [
        Suspect(
            row=int(part.rows[rows[place]]),
            label=named(truth[place]),
            predicted=named(chosen[place]),
            confidence=float(sure[place]),
            doubt=float(doubts[place]),
            conflicts=conflicts.get(place, []),
        )
        for place in places
    ]


def _conflicts(part: Part, rows: np.ndarray, truth: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """For each place in `rows` whose text also has other labels, a few of the input rows that have them."""
    _, texts, copies = np.unique(part.fingerprints[rows], return_inverse=True, return_counts=True)
    has_words = np.diff(part.tokens.bounds)[rows] > 0
    by_text: dict[int, dict[bytes, list[int]]] = {}
    for place in np.flatnonzero((copies[texts] > 1) & has_words).tolist():
        by_text.setdefault(texts[place], {}).setdefault(truth[place].tobytes(), []).append(place)
    for by_label in by_text.values():
        if len(by_label) == 1:
            continue
        for label, places in by_label.items():
            rivals = [own[:_LISTED_CONFLICTS] for other, own in by_label.items() if other != label]
            listed = np.sort(np.concatenate(rivals))[:_LISTED_CONFLICTS]
            yield from ((place, part.rows[rows[listed]].tolist()) for place in places)


def as_label_list(labels: Any) -> list[Any]:
    """A suspect's `label` or `predicted` as a list, which it already is in multi-label data."""
    return labels if isinstance(labels, list) else [labels]
