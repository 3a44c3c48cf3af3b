"""One retraining: the model for the labels as they stood, and the rows that it would like to have next."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topicboost.corpus.label_rows import Row
from topicboost.ensemble.classifier import TopicBoostClassifier
from topicboost.evaluation.estimate import Estimate
from topicboost.labelling.categories import Ids
from topicboost.labelling.pool import SAMPLE_ROWS, Pool
from topicboost.labelling.row_labels import Labelling
from topicboost.model.answers import confidences
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.review.picking import Picks, pick_rows

_PICKS = 40  # More than a quick user answers during one retraining.


class TrainingData(NamedTuple):
    """What the user has said, at one moment."""

    revision: int
    labelling: Labelling
    names: dict[str, str]  # of the categories, by id
    keywords: dict[str, list[str]]  # by name
    checks: list[tuple[Ids, Ids]]  # for each random row, the user's answer and the model's guess at the time

    def labels_of(self, rows: np.ndarray) -> list[Row]:
        """The names of the categories of each row, or None."""
        named = [ids and tuple(self.names[key] for key in ids) for ids in self.labelling.sets]
        return [named[code] for code in self.labelling.codes[rows].tolist()]


class Guesses(NamedTuple):
    """The model's answers for some rows."""

    chosen: np.ndarray  # a (rows, classes) mask
    confidences: np.ndarray

    @classmethod
    def of(cls, model: Model, probabilities: np.ndarray) -> "Guesses":
        """The answers that follow from `probabilities`."""
        chosen = model.labels.chosen(probabilities)
        return cls(chosen, confidences(probabilities, chosen, model.labels.multilabel))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A model and what follows from it. With fewer than two categories there is no model."""

    data: TrainingData
    pool: Pool
    model: Model | None = None
    estimate: Estimate | None = None
    probabilities: np.ndarray | None = None  # for the pool's sample

    @classmethod
    def train(cls, data: TrainingData, pool: Pool) -> "Snapshot":
        """Learn from the labelled rows, the categories' names and keywords, and the pool's sample."""
        if len(data.names) < 2:
            return cls(data, pool)
        rows = np.union1d(pool.sample, np.flatnonzero(data.labelling.labelled))
        classifier = TopicBoostClassifier(categories=data.keywords)
        classifier._fit_corpus(pool.corpus(rows, data.labels_of(rows)))
        model = classifier.model_
        probabilities = model.labels.probabilities(score_inputs(model, pool.sample_inputs)[0])
        return cls(data, pool, model, classifier.held_out_.estimate, probabilities)

    @cached_property
    def ids(self) -> list[str]:
        """The category of each of the model's classes."""
        id_of = {name: key for key, name in self.data.names.items()}
        return [id_of[str(name)] for name in self.model.labels.names] if self.model else []

    def ids_of(self, chosen: np.ndarray) -> list[str]:
        """The categories of a mask of the model's classes."""
        return [self.ids[column] for column in np.flatnonzero(chosen).tolist()]

    def picks(self, labelling: Labelling) -> Picks:
        """The rows most worth asking about, of those that are still open in `labelling`."""
        sample = self.pool.sample
        is_open = ~(labelling.labelled | labelling.skipped)[sample]
        picks = pick_rows(self.pool.sample_inputs, _PICKS, self.model, self.probabilities, is_open)
        return Picks(sample[picks.rows], picks.random)

    def guesses(self, rows: np.ndarray) -> Guesses:
        """The model's answers for any rows, scored a batch at a time."""
        assert self.model is not None
        batches = np.array_split(rows, len(rows) // SAMPLE_ROWS + 1)
        found = [Guesses.of(self.model, self.pool.probabilities(self.model, batch)) for batch in batches]
        return Guesses(*map(np.concatenate, zip(*found, strict=True)))
