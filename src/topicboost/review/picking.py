"""Pick the rows to label next, from documents that are already tokenised and scored."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from topicboost.evaluation.lottery import RANDOM_SHARE, tickets
from topicboost.model.labels import Labels
from topicboost.model.model import Model
from topicboost.model.scorer import Inputs
from topicboost.model.text_keys import NO_KEY, text_keys
from topicboost.review.ranking import Candidates, by_coverage, by_usefulness

# The most that is ranked. The least doubtful documents beyond it would not be picked.
_MOST_DOCUMENTS, _MOST_TOKENS = 20_000, 5_000_000
_COVERED_DOCUMENTS = 4_000  # Without a model, each of a sample is compared with each other one.
_SPARE_TICKETS = 4  # Rows kept for each one to be drawn, as near-duplicates are passed over.


class Picks(NamedTuple):
    """Rows to label, in the order to label them in."""

    rows: np.ndarray
    random: np.ndarray  # whether each was drawn at random, for the estimate


class Appraisal(NamedTuple):
    """What is known of each document before its words are looked at."""

    identities: np.ndarray  # equal for copies
    tickets: np.ndarray
    lengths: np.ndarray
    doubts: np.ndarray  # from 0 to 1; without a model, a random order
    guesses: np.ndarray  # the likeliest class

    def take(self, rows: np.ndarray) -> "Appraisal":
        """The same for the given rows."""
        return Appraisal(*(column[rows] for column in self))


def pick_rows(
    inputs: Inputs,
    n: int,
    model: Model | None = None,
    probabilities: np.ndarray | None = None,
    unlabelled: np.ndarray | None = None,
) -> Picks:
    """Up to `n` rows of the mask `unlabelled`, given the model's `probabilities` for all of `inputs`.

    Without a model, the rows cover the collection. About one in four is drawn at random, and the estimate
    relies on those being labelled along with the others.
    """
    appraisal, eligible = appraise(inputs, model, probabilities, unlabelled)
    rows = eligible[shortlist(appraisal.take(eligible), n, model)]
    picks = pick_among(Inputs(inputs.tokens.take(rows), inputs.vectors[rows]), appraisal.take(rows), n, model)
    return Picks(rows[picks.rows], picks.random)


def appraise(
    inputs: Inputs, model: Model | None, probabilities: np.ndarray | None, unlabelled: np.ndarray | None
) -> tuple[Appraisal, np.ndarray]:
    """The appraisal of every document, and the rows that have words and still need a label."""
    keys, lengths = text_keys(inputs.tokens), np.diff(inputs.tokens.bounds)
    identities = np.where(keys == NO_KEY, inputs.tokens.fingerprints().astype(np.uint64), keys)
    eligible = lengths > 0 if unlabelled is None else (lengths > 0) & unlabelled
    if model is None or probabilities is None:
        doubts, guesses = 1 - tickets(keys), np.zeros(len(keys), np.int64)
    else:
        doubts, guesses = _doubts(model.labels, probabilities), probabilities.argmax(axis=1)
    if model is not None and model.seen is not None:
        eligible &= ~model.seen.contains(keys)
    return Appraisal(identities, tickets(keys), lengths, doubts, guesses), np.flatnonzero(eligible)


def shortlist(appraisal: Appraisal, n: int, model: Model | None) -> np.ndarray:
    """One row of each text: the most doubtful that there is room for, and those that may be drawn."""
    most = _COVERED_DOCUMENTS if model is None else _MOST_DOCUMENTS
    distinct = np.sort(np.unique(appraisal.identities, return_index=True)[1])
    doubtful = distinct[np.argsort(-appraisal.doubts[distinct], kind="stable")[:most]]
    room = np.searchsorted(np.cumsum(appraisal.lengths[doubtful]), _MOST_TOKENS)
    by_ticket = distinct[np.argsort(appraisal.tickets[distinct], kind="stable")]
    return np.union1d(doubtful[: max(n, int(room))], by_ticket[: _most_drawn(n)])


def pick_among(inputs: Inputs, appraisal: Appraisal, n: int, model: Model | None) -> Picks:
    """Up to `n` of the documents of a `shortlist`."""
    n = min(n, len(appraisal.doubts))
    if not n:
        return Picks(np.empty(0, np.int64), np.empty(0, bool))
    candidates = Candidates(inputs)
    by_ticket = np.argsort(appraisal.tickets, kind="stable")[: _most_drawn(n)]
    drawn = list(islice(candidates.take_distinct(by_ticket), _how_many_drawn(n, model)))
    if model is None:
        ranked = by_coverage(candidates, drawn)
    else:
        ranked = by_usefulness(candidates, appraisal.doubts, appraisal.guesses, drawn, model, n)
    chosen = list(islice(ranked, n - len(drawn)))
    # The drawn rows are spread evenly and keep their order, so that the top of a batch is a batch too.
    places = np.minimum(np.arange(1, len(drawn) + 1) * round(1 / RANDOM_SHARE - 1), len(chosen))
    rows = np.insert(np.array(chosen, np.int64), places, drawn)
    return Picks(rows, np.isin(rows, drawn))


def _how_many_drawn(n: int, model: Model | None) -> int:
    """Counted over all the labels so far, so that batches of one get their share too."""
    labelled = model.about.get("documents") if model else 0
    labelled = labelled if isinstance(labelled, int) else 0
    return int((labelled + n) * RANDOM_SHARE) - int(labelled * RANDOM_SHARE)


def _most_drawn(n: int) -> int:
    return _SPARE_TICKETS * int(n * RANDOM_SHARE + 1)


def _doubts(labels: Labels, probabilities: np.ndarray) -> np.ndarray:
    """From 0 to 1: how near the second label is to the first, or any label is to its threshold."""
    if labels.thresholds is not None:
        return 1 - np.abs(probabilities - labels.thresholds).min(axis=1)
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return 1 - (first - second)
