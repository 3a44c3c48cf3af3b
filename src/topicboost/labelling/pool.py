"""A collection as the model reads it: tokenised once, with a sample to learn from if it is large."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from topicboost.corpus.corpus import Corpus
from topicboost.corpus.from_files import with_columns
from topicboost.corpus.from_python import corpus_of
from topicboost.corpus.label_rows import Row
from topicboost.corpus.part import Part
from topicboost.labelling.collection import Collection
from topicboost.model.model import Model
from topicboost.model.parts import score_inputs
from topicboost.model.scorer import Inputs
from topicboost.parallel.shards import Shards
from topicboost.pretrained import open_encoder
from topicboost.review.ranking import Candidates
from topicboost.topics.function_words import function_word_keys

# More unlabelled rows than this add little accuracy, and would slow every retraining.
SAMPLE_ROWS, _SAMPLE_TOKENS = 10_000, 4_000_000
# The cosines, of words and of an encoder's vectors, from which two texts are mostly on one subject.
_ALIKE_IN_WORDS, _ALIKE_IN_MEANING = 0.3, 0.6


class Pool:
    """The tokens of every row, and the `sample` of rows that the model learns from and asks about."""

    def __init__(self, collection: Collection, pretrained: Any = None) -> None:
        corpus = corpus_of(collection.documents, keep_text=True)
        self._whole = Part.join(list(corpus.parts.fetch()))
        self.encoder = None if pretrained is None else open_encoder(pretrained, corpus.sample_texts())
        self._corpus = replace(with_columns(corpus, collection.files[0].source.columns), encoder=self.encoder)

        dimensions = 0 if self.encoder is None else self.encoder.encode(["a"]).shape[1]
        self._vectors = np.zeros((len(collection), dimensions), np.float32)
        self._encoded = np.full(len(collection), self.encoder is None)
        self._encoding = threading.Lock()

        # Where the files label most rows, the others need a sample of their own.
        self.sample = np.union1d(self._sample_of(collection.visible), self._sample_of(collection.unlabelled))
        _, texts, copies = np.unique(self._whole.fingerprints, return_inverse=True, return_counts=True)
        self.copies = copies[texts]  # how many rows each one stands for
        self.sample_inputs = self.inputs(self.sample)
        self._words = _content_words(self.sample_inputs) if self.encoder is None else None

    def inputs(self, rows: np.ndarray) -> Inputs:
        """These rows as a model scores them."""
        return Inputs(self._whole.tokens.take(rows), self._vectors_of(rows))

    def probabilities(self, model: Model, rows: np.ndarray) -> np.ndarray:
        """The model's (rows, classes) probabilities."""
        return model.labels.probabilities(score_inputs(model, self.inputs(rows))[0])

    def corpus(self, rows: np.ndarray, labels: Sequence[Row] | None = None) -> Corpus:
        """The corpus of these sorted `rows`, which it numbers from 0, with a label or None for each."""
        mask = np.zeros(len(self._vectors), bool)
        mask[rows] = True
        part = self._whole.take(mask)._replace(rows=np.arange(len(rows)), vectors=self._vectors_of(rows))
        corpus = self._corpus.recounted(Shards([part]), [])
        if not mask[self.sample].all():  # What is cached, such as the topics, is the whole sample's.
            corpus = replace(corpus, cache={})
        return corpus if labels is None else corpus.relabelled(labels)

    def alike(self, row: int) -> np.ndarray:
        """The rows of the sample that resemble one of its rows, the closest first."""
        place = int(np.searchsorted(self.sample, row))
        if place == len(self.sample) or self.sample[place] != row:
            return self.sample[:0]
        if self._words is None:
            vectors = self.sample_inputs.vectors
            cosines, least = vectors @ vectors[place], _ALIKE_IN_MEANING
        else:
            cosines, least = self._words @ self._words[[place]].toarray()[0], _ALIKE_IN_WORDS
        close = np.flatnonzero(cosines >= least)
        return self.sample[close[np.argsort(-cosines[close], kind="stable")]]

    def _sample_of(self, wanted: np.ndarray) -> np.ndarray:
        """As many different texts of a mask as there is room for, whatever the order of the rows."""
        rows = np.flatnonzero(wanted)
        rows = rows[np.unique(self._whole.fingerprints[rows], return_index=True)[1]][:SAMPLE_ROWS]
        tokens = np.cumsum(np.diff(self._whole.tokens.bounds)[rows])
        return rows[: np.searchsorted(tokens, _SAMPLE_TOKENS) + 1]

    def _vectors_of(self, rows: np.ndarray) -> np.ndarray:
        """Rows outside the sample are encoded only when they are needed."""
        if self.encoder is not None and not self._encoded[rows].all():
            with self._encoding:
                missing = rows[~self._encoded[rows]]
                if len(missing):
                    self._vectors[missing] = self.encoder.encode(self._whole.texts[missing].tolist())
                    self._encoded[missing] = True
        return self._vectors[rows]


def _content_words(inputs: Inputs) -> csr_array:
    """Unit TF-IDF rows without function words, which would make short texts alike for their phrasing."""
    candidates = Candidates(inputs)
    is_content = ~np.isin(candidates.keys, function_word_keys(inputs.tokens))
    return csr_array(normalize(candidates.words[:, is_content]) if is_content.any() else candidates.words)
