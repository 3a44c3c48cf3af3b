"""The estimate of accuracy that training gives, and the sentences that state it."""

from math import nan
from typing import Any, Literal, NamedTuple

from topicboost.evaluation.metrics import Evaluation

About = Literal["unlabelled", "collection", "balanced", "similar"]

_CONFUSIONS_LISTED = 3
_ROWS = {
    "unlabelled": "the unlabelled rows",
    "collection": "the rows not yet labelled",
    "balanced": "rows in which the labels are equally common",
    "similar": "rows like the labelled ones",
}


class Estimate(NamedTuple):
    """How many of the rows that have no label yet a model should get right.

    Attributes
    ----------
    accuracy : float
        The expected share of right answers. For multi-label data, an answer is right if the whole set is.
    low, high : float
        A 95% interval for that share.
    baseline : float
        The accuracy of always giving the commonest label, or the commonest set of labels.
    documents : int
        How many labelled documents were held out and checked, counting copies once.
    random : int
        How many of them are a random sample drawn by `suggest`; 0 if none was found.
    about : {"unlabelled", "collection", "balanced", "similar"}
        Which rows the figure is for: the unlabelled rows given to training, the rest of the collection that
        `suggest` drew from, or rows like the labelled ones, which are "balanced" if the labels have the
        same number of rows each.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> estimate = topicboost.TopicBoostClassifier().fit(data.texts, data.labels).held_out_.estimate
    >>> estimate.baseline < estimate.low < estimate.accuracy < estimate.high
    True
    """

    accuracy: float
    low: float
    high: float
    baseline: float
    documents: int
    random: int
    about: About

    @property
    def rows(self) -> str:
        """`about` in words that can follow "accuracy on"."""
        return _ROWS[self.about]

    @property
    def beats_baseline(self) -> bool:
        """Whether the model is clearly better than always giving the commonest label."""
        return self.low > self.baseline

    def to_json(self) -> dict[str, Any]:
        """The fields as a dict."""
        return self._asdict()

    @classmethod
    def from_json(cls, facts: Any) -> "Estimate | None":
        """The inverse of `to_json`, or None for anything else, as a model file may hold anything."""
        if not isinstance(facts, dict) or set(facts) != set(cls._fields):
            return None
        estimate = cls(**facts)
        shares = all(isinstance(share, float) and 0 <= share <= 1 for share in estimate[:4])
        counts = all(isinstance(count, int) for count in (estimate.documents, estimate.random))
        return estimate if shares and counts and estimate.about in tuple(_ROWS) else None


class HeldOutEvaluation(Evaluation):
    """An `Evaluation` of the training documents, each predicted by a model that did not see its label.

    The documents are weighted to stand for the rows that have no label yet, so every score is an estimate
    for those rows. Where there is no honest estimate, it holds no documents and its scores are NaN.

    Attributes
    ----------
    estimate : Estimate or None
        The accuracy with its interval.

    Examples
    --------
    >>> import topicboost
    >>> held_out = topicboost.TopicBoostClassifier().fit(["a rose", "a comet"], ["garden", "space"]).held_out_
    >>> held_out.estimate, held_out.accuracy
    (None, nan)
    """

    estimate: Estimate | None = None

    @property
    def accuracy(self) -> float:
        """The estimate's accuracy."""
        return self.estimate.accuracy if self.estimate else nan

    @property
    def interval(self) -> tuple[float, float]:
        """The estimate's 95% interval."""
        return (self.estimate.low, self.estimate.high) if self.estimate else (0.0, 1.0)


def describe(held_out: HeldOutEvaluation) -> list[str]:
    """The estimate in sentences, as `train` prints it."""
    estimate = held_out.estimate
    if estimate is None:
        return [
            "There is no estimate of accuracy, as too few labelled documents can be held out and checked. "
            "Label more rows; `suggest` chooses them."
        ]
    multilabel = held_out.labels.multilabel
    lines = [_accuracy_sentence(estimate, multilabel), _basis_sentence(estimate, held_out)]
    if not estimate.beats_baseline:
        verdict = "no better" if estimate.accuracy <= estimate.baseline else "not clearly better"
        commonest = "set of labels" if multilabel else "label"
        lines.append(
            f"The model is {verdict} than always giving the commonest {commonest}, "
            f"which gets {estimate.baseline:.1%} right."
        )
    confusions = [
        f"{true} taken for {given} ({count / estimate.documents:.1%} of rows)"
        for true, given, count in held_out.most_confused(_CONFUSIONS_LISTED)
        if count > 1  # One mistake is no pattern.
    ]
    if confusions:
        lines.append(f"Most confused: {'; '.join(confusions)}.")
    return lines


def _accuracy_sentence(estimate: Estimate, multilabel: bool) -> str:
    meaning = " with every label right" if multilabel else ""
    interval = f"95% interval {estimate.low:.1%} to {estimate.high:.1%}"
    return f"Estimated accuracy on {estimate.rows}: {estimate.accuracy:.1%}{meaning} ({interval})."


def _basis_sentence(estimate: Estimate, held_out: Evaluation) -> str:
    drawn = f", {estimate.random:,} of them drawn at random" if estimate.random else ""
    micro = f"micro-F1 {held_out.micro_f1:.3f}, " if held_out.labels.multilabel else ""
    return f"From {estimate.documents:,} held-out documents{drawn}; {micro}macro-F1 {held_out.macro_f1:.3f}."
