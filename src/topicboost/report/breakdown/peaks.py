"""The labels that are clearly commoner at some time, or under some value, than elsewhere."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from topicboost.report.breakdown.periods import Period

_MOST_PEAKS = 5  # They fit beside the chart.
_FALSE_ALARMS = 0.01  # At most this chance of naming any peak when labels have nothing to do with the column.
_LEAST_RATIO = 1.25  # In a large file, a difference can be certain and still too small to matter.
_WITHIN = {None: "of", "day": "on", "week": "in the week of"}


class Peak(NamedTuple):
    """A label's share of the documents of one group, or one stretch of time, and of all the others."""

    row: int  # of the label, in the counts
    where: str  # such as "in Mar 2025" or "since Mar 2025"
    share: float
    elsewhere: float


def find_peaks(
    counts: np.ndarray, documents: np.ndarray, names: list[str], period: Period | None
) -> list[Peak]:
    """The clearest peaks in the (labels, groups) `counts` by a G-test, at most one for each label."""
    places = [f"{_WITHIN.get(period, 'in')} {name}" for name in names]
    members = np.eye(len(names))
    if period:  # A lasting rise or fall shows best in all periods since some time, or before it.
        since = np.triu(np.ones_like(members))[1:-1]
        members = np.vstack([members, since, 1 - since[1:]])
        places += [f"since {name}" for name in names[1:-1]] + [f"before {name}" for name in names[2:-1]]

    totals = counts.sum(axis=1, keepdims=True)
    inside, inside_documents = counts @ members.T, members @ documents
    outside, outside_documents = totals - inside, documents.sum() - inside_documents
    shares = inside / inside_documents.clip(1)
    elsewhere = outside / outside_documents.clip(1)
    overall = totals / documents.sum()
    deviance = _deviance(inside, inside_documents, overall) + _deviance(outside, outside_documents, overall)
    deviance *= shares >= _LEAST_RATIO * elsewhere

    least_deviance = NormalDist().inv_cdf(_FALSE_ALARMS / deviance.size) ** 2
    peaks = []
    for row in np.argsort(-deviance.max(axis=1), kind="stable")[:_MOST_PEAKS].tolist():
        best = int(deviance[row].argmax())
        if deviance[row, best] > least_deviance:
            peaks.append(Peak(row, places[best], shares[row, best], elsewhere[row, best]))
    return peaks


def _deviance(hits: np.ndarray, trials: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """The binomial deviance: how badly `rate` fits so many hits in so many trials."""
    tiny = 1e-12  # Keeps the logarithm of an empty cell finite.
    misses = trials - hits
    of_hits = hits * np.log((hits + tiny) / (trials * rate + tiny))
    of_misses = misses * np.log((misses + tiny) / (trials * (1 - rate) + tiny))
    return 2 * (of_hits + of_misses)
