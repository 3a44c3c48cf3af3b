"""Turn labelled documents into the counts that the learners train on."""

from collections.abc import Sequence

import numpy as np

from topicboost.corpus.part import Part
from topicboost.ldaboost.naive_bayes import TrainingSet
from topicboost.model.level_features import LevelFeatures
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import SparseRows, as_matrix
from topicboost.topics.fitting import first_labels


def sample_of(part: Part, features: LevelFeatures) -> TrainingSet:
    """The documents as `features` counts them, which is just how a model will count new ones."""
    return sample_of_counts(part, thread_map(features.counts, part.tokens.batches()), features)


def sample_of_counts(part: Part, batches: Sequence[SparseRows], features: LevelFeatures) -> TrainingSet:
    """The documents, given their counts of `features` in batches."""
    if features.space is None:
        counts = as_matrix(list(batches), features.width)
    else:  # Every row holds every topic.
        counts = np.concatenate([batch.data for batch in batches]).reshape(-1, features.width)
    return TrainingSet(counts, first_labels(part), part.weights.astype(np.float64), part.labels.shape[1])
