"""How the estimate has moved, and whether further labels still pay.

The estimate itself is too noisy to show a gain of a point. So each checkpoint also keeps the model's answers
for some rows. A later model judges those against its own: the gain is how much likelier it finds its own
answers than the old ones. That favours the later model, so it errs on the side of going on.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from topicboost.evaluation.estimate import Estimate
from topicboost.evaluation.intervals import wilson_interval
from topicboost.labelling.categories import Ids
from topicboost.labelling.collection import Collection
from topicboost.labelling.results import ProjectStatus
from topicboost.labelling.snapshot import Snapshot
from topicboost.labelling.store import Changes, Store
from topicboost.labelling.views import View
from topicboost.model.answers import confidences

CHECKPOINT = "checkpoint"
WINDOW = 100  # answers, over which a gain is measured
LEAST_GAIN = 0.01  # in accuracy. Under this, a further hundred answers are seldom worth their time.
_NEARLY_RIGHT = 0.98  # From this accuracy, there is too little left to gain to wait for a whole window.
_SPACING = 10  # answers between checkpoints
_PROBES, _PROBE_KEY = 1_000, 10  # Rows that give the gain to about 0.2 points, and the digits that name one.
_LEAST_RANDOM = 5  # checks, before an estimate is shown
_LATEST_CHECKS = 25  # Earlier ones tell of a much weaker model.
_MOST_CHOSEN = 0.1  # Without random checks, the share of the labels that may come from the page.


def status_of(view: View, answers: int, store: Store, learning: bool) -> ProjectStatus:
    """The counts as they stand, with the latest estimate and gain."""
    labelling, visible = view.labelling, view.collection.visible
    labelled = labelling.labelled & visible
    counts, estimate = labelling.counts(labelled), honest_estimate(view.snapshot)
    checkpoints = sorted((int(key), own) for key, own in store.records[CHECKPOINT].items())
    history: list[Any] = [
        (count, *own["estimate"]) for count, own in checkpoints if own["estimate"] and count < answers
    ]
    if estimate is not None:
        history.append((answers, estimate.accuracy, estimate.low, estimate.high))
    gain = checkpoints[-1][1].get("gain") if checkpoints else None
    checked = estimate is not None and (estimate.random >= _LATEST_CHECKS or estimate.low >= _NEARLY_RIGHT)
    nearly_right = estimate is not None and checked and estimate.accuracy >= _NEARLY_RIGHT
    return ProjectStatus(
        rows=view.collection.n_rows,
        by_user=int((labelled & labelling.by_user).sum()),
        from_files=int((labelled & ~labelling.by_user).sum()),
        skipped=int((labelling.skipped & visible).sum()),
        unlabelled=int((visible & ~labelled).sum()),
        answers=answers,
        counts={name: counts[key] for key, name in view.names.items()},
        estimate=estimate,
        history=history,
        gain=gain,
        stopped_paying=nearly_right or (gain is not None and gain < LEAST_GAIN),
        learning=learning,
    )


def honest_estimate(snapshot: Snapshot) -> Estimate | None:
    """The model's estimate, unless it rests on rows that were chosen for being hard or easy."""
    estimate, labelling = snapshot.estimate, snapshot.data.labelling
    if estimate is not None and estimate.random >= _LEAST_RANDOM:
        return estimate
    by_user = labelling.by_user[labelling.labelled]
    if by_user.sum() <= _MOST_CHOSEN * len(by_user):
        return estimate
    # In a small collection, training cannot tell the random rows from the others. The guesses that earlier
    # models made for them can be scored instead, which errs on the low side.
    checks = snapshot.data.checks[-_LATEST_CHECKS:]
    if len(checks) < _LEAST_RANDOM or snapshot.model is None:
        return None
    n, accuracy = len(checks), float(np.mean([set(given) == set(guess) for given, guess in checks]))
    baseline = max(Counter(frozenset(given) for given, _ in checks).values()) / n
    return Estimate(accuracy, *wilson_interval(accuracy, n), baseline, n, n, "collection")


def checkpoint_changes(
    snapshot: Snapshot,
    collection: Collection,
    answers: int,
    saved: Mapping[str, Any],
    current: Callable[[Iterable[str]], Ids],
) -> Changes:
    """The changes to the `saved` checkpoints for a model that has learned from this many `answers`.

    `current` gives what some categories have since become.
    """
    undone = {(CHECKPOINT, key): None for key in saved if int(key) > answers}
    earlier = {int(key): saved[key] for key in saved if int(key) <= answers}
    if snapshot.model is None or (earlier and answers < max(earlier) + _SPACING):
        return undone
    assert snapshot.probabilities is not None
    sample = snapshot.pool.sample
    open_places = np.flatnonzero(~snapshot.data.labelling.labelled[sample]).tolist()
    place_of = {collection.keys[sample[place]][:_PROBE_KEY]: place for place in open_places}
    probes = sorted(place_of)[:_PROBES]
    chosen = snapshot.model.labels.chosen(snapshot.probabilities[[place_of[key] for key in probes]])
    estimate = honest_estimate(snapshot)
    record: dict[str, Any] = {
        "estimate": estimate and [estimate.accuracy, estimate.low, estimate.high],
        "guesses": {key: snapshot.ids_of(row) for key, row in zip(probes, chosen, strict=True)},
    }
    start = max((count for count in earlier if count <= answers - WINDOW), default=None)
    if start is not None and "guesses" in earlier[start]:
        old = {
            place_of[key]: current(own) for key, own in earlier[start]["guesses"].items() if key in place_of
        }
        record["gain"] = _gain(snapshot, old) * WINDOW / (answers - start)
    stale = {
        (CHECKPOINT, str(count)): {name: value for name, value in own.items() if name != "guesses"}
        for count, own in earlier.items()
        if start is not None and count < start
    }
    return {**undone, **stale, (CHECKPOINT, str(answers)): record}


def _gain(snapshot: Snapshot, old: Mapping[int, Ids]) -> float:
    """How much more accurate the model expects to be than the `old` answers for places in the sample."""
    assert snapshot.model is not None and snapshot.probabilities is not None
    if not old:
        return 0.0
    labels, probabilities = snapshot.model.labels, snapshot.probabilities[list(old)]
    before = np.array([[key in own for key in snapshot.ids] for own in old.values()])

    def chance_right(chosen: np.ndarray) -> float:
        given = probabilities if labels.multilabel else probabilities * chosen
        return float(confidences(given, chosen, labels.multilabel).mean())

    return max(0.0, chance_right(labels.chosen(probabilities)) - chance_right(before))
