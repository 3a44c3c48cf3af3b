"""The rows of the tables that an `Evaluation` gives."""

from typing import NamedTuple

from topicboost.text.documents import Label


class LabelScore(NamedTuple):
    """How well one label is given.

    Attributes
    ----------
    precision : float
        Of the documents that were given the label, the share that have it.
    recall : float
        Of the documents that have the label, the share that were given it.
    f1 : float
        The harmonic mean of the two.
    support : int
        How many documents have the label.

    Examples
    --------
    >>> LabelScore(precision=1.0, recall=0.25, f1=0.4, support=8).recall
    0.25
    """

    precision: float
    recall: float
    f1: float
    support: int


class Coverage(NamedTuple):
    """What is left if answers below a confidence are set aside.

    Attributes
    ----------
    threshold : float
        The least confidence that is accepted.
    documents : int
        How many documents reach it.
    share : float
        Their share of all documents.
    accuracy : float
        The share of them that are right.

    Examples
    --------
    >>> Coverage(threshold=0.9, documents=60, share=0.6, accuracy=0.95).share
    0.6
    """

    threshold: float
    documents: int
    share: float
    accuracy: float


class Reliability(NamedTuple):
    """One band of confidence. In a calibrated model, its confidence and accuracy agree.

    Attributes
    ----------
    confidence : float
        The mean confidence of the documents in the band.
    accuracy : float
        The share of them that are right.
    documents : int
        How many there are.

    Examples
    --------
    >>> Reliability(confidence=0.83, accuracy=0.8, documents=40).accuracy
    0.8
    """

    confidence: float
    accuracy: float
    documents: int


class Confusion(NamedTuple):
    """One kind of mistake.

    Attributes
    ----------
    label : str, number or bool
        The true label.
    predicted : str, number or bool
        The label that was given in its place.
    documents : int
        How often that happened.

    Examples
    --------
    >>> label, predicted, documents = Confusion("billing", "refund", 7)
    >>> documents
    7
    """

    label: Label
    predicted: Label
    documents: int
