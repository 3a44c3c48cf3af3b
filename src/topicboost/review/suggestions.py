"""Choose the documents most worth labelling next."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from topicboost import limits
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError, SettingError
from topicboost.frames import ResultList
from topicboost.model.answers import Answer
from topicboost.model.model import Model, as_model
from topicboost.model.parts import inputs_of, score_inputs
from topicboost.model.scorer import Inputs
from topicboost.pretrained import check_choice, open_encoder
from topicboost.review.picking import Appraisal, appraise, pick_among, shortlist
from topicboost.text.documents import Documents, as_documents
from topicboost.text.tokenizer import Tokenizer

_LANGUAGE_SAMPLE = 200  # texts, by which "auto" chooses an encoder


class Suggestion(NamedTuple):
    """A document to label.

    Attributes
    ----------
    row : int
        Its place among the texts, from 0.
    answer : Answer or None
        What the model takes it for; None without a model.
    random : bool
        True if it was drawn at random. Such rows keep the estimate of accuracy honest, so label them too.

    Examples
    --------
    >>> import topicboost
    >>> texts = topicboost.read("examples/tickets.csv").texts
    >>> [found.random for found in topicboost.suggest(None, texts, n=4)]
    [False, False, False, True]
    """

    row: int
    answer: Answer | None
    random: bool = False


class _Kept(NamedTuple):
    row: int
    parts: list[str]
    vector: np.ndarray
    attached: Any


def check_how_many(n: int) -> None:
    """Refuse a number of rows that is not a positive whole number."""
    if not isinstance(n, Integral) or n < 1:
        raise SettingError(f"The number of rows must be a whole number of at least 1, not {n!r}.")


class Suggester:
    """Keeps a shortlist of a stream of documents, in bounded memory, and then picks from it."""

    def __init__(self, model: Model | None, n: int, pretrained: Any = None) -> None:
        check_how_many(n)
        limits.check_limit(
            n, limits.SUGGESTIONS, "suggestions", "Label these, train again, and ask for more."
        )
        if pretrained is not None:
            check_choice(pretrained)
        self._model, self._n, self._pretrained = model, n, pretrained
        self._rows_read, self._width = 0, 1
        self._appraisal: Appraisal | None = None
        self._kept: list[_Kept] = []

    def add(
        self, documents: Documents, unlabelled: np.ndarray, attached: Sequence[Any] | None = None
    ) -> None:
        """Consider the documents of the mask `unlabelled`. What is `attached` to one comes back with it."""
        model, probabilities = self._model, None
        if model is None:
            inputs = Inputs(Tokenizer().tokenize(documents), np.empty((len(documents), 0), np.float32))
        else:
            inputs = inputs_of(model, documents)
            probabilities = model.labels.probabilities(score_inputs(model, inputs)[0])
        appraisal, rows = appraise(inputs, model, probabilities, unlabelled)
        rows = rows[shortlist(appraisal.take(rows), self._n, model)]
        appraisal, width = appraisal.take(rows), documents.width
        for row in rows.tolist():
            parts = documents.parts[row * width : (row + 1) * width]
            extra = attached[row] if attached else None
            self._kept.append(_Kept(self._rows_read + row, parts, inputs.vectors[row].copy(), extra))
        if self._appraisal is not None:
            appraisal = Appraisal(*map(np.concatenate, zip(self._appraisal, appraisal, strict=True)))
        best = shortlist(appraisal, self._n, model)
        self._appraisal, self._kept = appraisal.take(best), [self._kept[place] for place in best]
        self._rows_read, self._width = self._rows_read + len(documents), width

    def choose(self) -> list[tuple[Suggestion, Any]]:
        """The suggestions in the order to label them in, each with what was attached to it."""
        if self._appraisal is None or not self._kept:
            raise DataError(
                "There is nothing to suggest: every row is empty, has a label, or was labelled in training."
            )
        model = self._model
        documents = Documents([part for kept in self._kept for part in kept.parts], self._width)
        tokenizer = Tokenizer.learn(documents) if model is None else model.tokenizer
        vectors = np.array([kept.vector for kept in self._kept])
        if model is None and self._pretrained is not None:
            texts = documents.openings()
            vectors = open_encoder(self._pretrained, texts[:: len(texts) // _LANGUAGE_SAMPLE + 1]).encode(
                texts
            )
        inputs = Inputs(tokenizer.tokenize(documents), vectors)
        picks = pick_among(inputs, self._appraisal, self._n, model)
        answers = [None] * len(picks.rows) if model is None else model.answer(documents.take(picks.rows))
        return [
            (Suggestion(self._kept[place].row, answer, random), self._kept[place].attached)
            for place, answer, random in zip(picks.rows.tolist(), answers, picks.random.tolist(), strict=True)
        ]


def suggest(
    model: Any, texts: Any, labels: Any = None, *, n: int = 100, pretrained: Any = None
) -> ResultList[Suggestion]:
    """Choose the texts most worth labelling next.

    Three in four are doubtful, varied, and rich in words that the model has yet to learn. The fourth is
    drawn at random, which lets the next `fit` estimate its accuracy on the rest. Texts that the model was
    trained on are passed over.

    Parameters
    ----------
    model : Model, fitted classifier or None
        The model so far. With None, the texts are chosen to cover the collection.
    texts : sequence of str, data frame or mapping of fields
        The documents to choose from.
    labels : sequence, optional
        If given, only texts whose label is None or NaN are considered.
    n : int, default=100
        How many to choose, at most.
    pretrained : str, path or encoder, optional
        Without a model, an encoder by which to compare the texts' meanings, as for `TopicBoostClassifier`.
        A model uses the encoder that it was trained with, if any.

    Returns
    -------
    ResultList of Suggestion
        In the order to label them in.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> labels = [None] * len(data.labels)
    >>> for found in topicboost.suggest(None, data.texts, n=40):
    ...     labels[found.row] = data.labels[found.row]
    >>> classifier = topicboost.TopicBoostClassifier().fit(data.texts, labels)
    >>> len(topicboost.suggest(classifier, data.texts, labels, n=10).to_frame())
    10
    """
    model = None if model is None else as_model(model)
    documents = as_documents(texts, None if model is None else model.fields)
    rows = [None] * len(documents) if labels is None else label_rows(labels)[0]
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    suggester = Suggester(model, n, pretrained)
    suggester.add(documents, np.array([row is None for row in rows], bool))
    return ResultList(suggestion for suggestion, _ in suggester.choose())
