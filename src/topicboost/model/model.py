"""The frozen model. Training of any kind ends in one, and every interface predicts through it."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.frames import ResultList
from topicboost.model.answers import Answer, answers_of
from topicboost.model.assessment import assess_documents
from topicboost.model.attribution import explain_document
from topicboost.model.contents import pack, unpack
from topicboost.model.explanation import Explanation
from topicboost.model.file import read_arrays, write_arrays
from topicboost.model.parts import ModelParts, inputs_of, score_documents, topics_of
from topicboost.text.documents import Label, as_documents
from topicboost.topic_space.fitted import Topic


@dataclass(frozen=True, eq=False, repr=False)
class Model(ModelParts):
    """A trained classifier, which `load` returns and a fitted classifier holds as `model_`.

    It never changes, needs no scikit-learn, and may be used from many threads at once. Its methods take
    `texts` as a sequence of strings, or as a data frame or mapping whose columns are the documents' fields.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The labels, in the order of the columns of `predict_proba`.
    topics : list of Topic
        The topics of the training text, largest first.
    about : dict
        How the model was trained, and its estimated accuracy.
    encoder : Encoder or None
        The pretrained encoder that it reads texts with, whose `name` says which it is.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, read
    >>> tickets = read("examples/tickets.csv")
    >>> model = TopicBoostClassifier().fit(tickets.texts, tickets.labels).model_
    >>> model.predict(["I was charged twice"]).tolist()
    ['billing']
    >>> list(model.answer(["I was charged twice"]).to_frame())
    ['predicted', 'confidence', 'top', 'known', 'unfamiliar']
    """

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in the order of the columns of `predict_proba`."""
        return self.labels.classes

    @property
    def topics(self) -> ResultList[Topic]:
        """The topics of the training text, largest first."""
        return ResultList(self.topic_model.listing if self.topic_model else ())

    def predict(self, texts: Any) -> Any:
        """Give each text its likeliest label.

        Parameters
        ----------
        texts : sequence of str, data frame or mapping

        Returns
        -------
        numpy.ndarray or list
            A label for each text. For multi-label data, labels in the form that training was given.
        """
        return self.labels.decide(self._scores(texts)[0])

    def predict_proba(self, texts: Any) -> np.ndarray:
        """Give each text a calibrated probability for each label.

        Parameters
        ----------
        texts : sequence of str, data frame or mapping

        Returns
        -------
        numpy.ndarray of shape (texts, classes)
        """
        return self.labels.probabilities(self._scores(texts)[0])

    def answer(self, texts: Any, *, top_k: int = 1, threshold: float | None = None) -> ResultList[Answer]:
        """Give each text its label, a confidence, and a mark if it is unlike the training documents.

        Parameters
        ----------
        texts : sequence of str, data frame or mapping
        top_k : int, default 1
            How many of the likeliest labels to list.
        threshold : float, optional
            The confidence below which a text gets no label.

        Returns
        -------
        list of Answer
            The list also converts to a data frame, with `to_frame`.
        """
        found = assess_documents(self, as_documents(texts, self.fields))
        return answers_of(self.labels, found.probabilities, found.known, top_k, threshold, found.unfamiliar)

    def explain(self, text: Any, label: Label | None = None, against: Label | None = None) -> Explanation:
        """Split one text's score among its words and phrases, and among its topics.

        Parameters
        ----------
        text : str or mapping of fields
        label : label, optional
            The label to explain; by default, the likeliest.
        against : label, optional
            A label to compare it with; by default, the average of all.

        Returns
        -------
        Explanation
        """
        if hasattr(text, "keys") and not hasattr(text, "columns"):
            text = {name: _listed(value) for name, value in dict(text).items()}
        document = as_documents(_listed(text), self.fields)
        if len(document) != 1:
            raise DataError(f"explain takes one text, not {len(document):,}.")
        return explain_document(self, document, label, against)

    def topic_mixes(self, texts: Any) -> np.ndarray:
        """Give each text its proportion of each of the model's topics.

        Parameters
        ----------
        texts : sequence of str, data frame or mapping

        Returns
        -------
        numpy.ndarray of shape (texts, topics)
        """
        topics, documents = topics_of(self), as_documents(texts, self.fields)
        if topics.encoded is None:
            return topics.mixes(self.tokenizer.tokenize(documents))
        return topics.mixes(*inputs_of(self, documents))

    def save(self, path: StrPath) -> None:
        """Write the model as one file, whole or not at all.

        Parameters
        ----------
        path : str or path
        """
        write_arrays(pack(self), path)

    def _scores(self, texts: Any) -> tuple[np.ndarray, np.ndarray]:
        return score_documents(self, as_documents(texts, self.fields))

    def __repr__(self) -> str:
        return f"<topicboost.Model: {len(self.labels.names)} labels, {len(self.topics)} topics>"


def load(path: StrPath, pretrained: Any = None) -> Model:
    """Open a saved model. Nothing in the file is run.

    Parameters
    ----------
    path : str or path
        A file written by `save` or by `topicboost train`, of this release or an earlier one.
    pretrained : str, path or object with an `encode` method, optional
        The encoder that the model was trained with. The two that "auto" chooses from are found, and if need
        be downloaded, without it. A model that has no encoder ignores it.

    Returns
    -------
    Model

    Raises
    ------
    ModelFileError
        If the file is damaged, or is no model.
    SettingError
        If the model's encoder is not given, cannot be opened, or has other weights.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, load, read
    >>> tickets = read("examples/tickets.csv")
    >>> TopicBoostClassifier().fit(tickets.texts, tickets.labels).save("tickets.model")
    >>> load("tickets.model").predict(["I was charged twice"]).tolist()
    ['billing']
    """
    return Model(**vars(read_arrays(path, partial(unpack, pretrained=pretrained))))


def _listed(value: Any) -> Any:
    return value if isinstance(value, Sized) and not isinstance(value, str) else [value]


def as_model(model: Any) -> Model:
    """A `Model` as it is, or that of a fitted classifier."""
    found = getattr(model, "model_", model)
    if not isinstance(found, Model):
        raise SettingError(f"Expected a fitted classifier or a loaded model, not {model!r}.")
    return found
