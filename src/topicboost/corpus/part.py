"""A part of a corpus: tokenised documents with their labels, small enough for one worker to hold."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array, vstack

from topicboost.corpus.label_rows import Row
from topicboost.model.scorer import Inputs
from topicboost.text.documents import Documents
from topicboost.text.tokens import Tokens

EXAMPLE = -1
"""In `Part.rows`, marks a document that is not from the input; see `Corpus.with_examples`."""


class TextEncoder(Protocol):
    """What a corpus needs of a pretrained encoder."""

    def encode(self, texts: list[str]) -> np.ndarray:
        """A float32 vector for each text."""


class Part(NamedTuple):
    """Documents, with one row for each in every field."""

    tokens: Tokens
    labels: csr_array  # (documents, classes)
    weights: np.ndarray  # float32; 0 for an unlabelled document
    fingerprints: np.ndarray  # a hash of the document's tokens
    rows: np.ndarray  # each document's place in the input, or EXAMPLE
    vectors: np.ndarray  # (documents, dimensions) from an encoder; no columns without one
    texts: np.ndarray  # each text's opening as a str, or None where text is not kept

    @classmethod
    def of(cls, tokens: Tokens, documents: Documents | None = None) -> "Part":
        """Unlabelled documents, which keep their text if `documents` is given."""
        size = tokens.n_documents
        texts = np.full(size, None, object)
        if documents is not None:
            texts[:] = documents.openings()
        return cls(
            tokens,
            labels=csr_array((size, 0), dtype=np.float32),
            weights=np.zeros(size, np.float32),
            fingerprints=tokens.fingerprints(),
            rows=np.arange(size),
            vectors=np.empty((size, 0), np.float32),
            texts=texts,
        )

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        """The documents of all parts, in order."""
        tokens, labels, *columns = zip(*parts, strict=True)
        return cls(Tokens.join(tokens), vstack(labels, format="csr"), *map(np.concatenate, columns))

    @property
    def inputs(self) -> Inputs:
        """The documents as a model's scorers read them."""
        return Inputs(self.tokens, self.vectors)

    def take(self, wanted: np.ndarray) -> "Part":
        """The documents of a mask."""
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted)
        return Part(self.tokens.take(kept), *(column[kept] for column in self[1:]))

    def sample(self, n_tokens: int) -> "Part":
        """Random documents of about `n_tokens` at most, and the longest, so that there is some word."""
        stride = len(self.tokens.ids) // n_tokens + 1
        ranks = np.argsort(np.argsort(self.fingerprints, kind="stable"))
        longest = np.arange(len(ranks)) == np.diff(self.tokens.bounds).argmax()
        return self.take((ranks % stride == 0) | longest)

    def labelled(self, rows: Sequence[Row], classes: Sequence[Any], weights: Any = 1) -> "Part":
        """The same documents with these labels, as columns in the order of `classes`."""
        has_label = np.array([row is not None for row in rows], bool)
        return self._replace(
            labels=label_matrix(rows, classes), weights=(has_label * weights).astype(np.float32)
        )

    def renumbered(self, columns: Sequence[int], n_classes: int) -> "Part":
        """The same documents, with label column `i` moved to `columns[i]` of `n_classes`."""
        indices = np.array(columns, np.int32)[self.labels.indices]
        cells = (self.labels.data.copy(), indices, self.labels.indptr.copy())
        labels = csr_array(cells, (len(self.rows), n_classes))
        labels.sum_duplicates()  # Two spellings of one label, in one row.
        labels.data[:] = 1
        return self._replace(labels=labels)

    def encoded(self, encoder: TextEncoder) -> "Part":
        """The same documents with their vectors. Each distinct text is encoded once."""
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(text, len(numbers)) for text in self.texts]
        vectors = np.asarray(encoder.encode(list(numbers) or [""]), np.float32)
        return self._replace(vectors=vectors[places])


def label_matrix(rows: Sequence[Row], classes: Sequence[Any]) -> csr_array:
    """The (documents, classes) 0/1 matrix of each document's labels."""
    column_of = {label: column for column, label in enumerate(classes)}
    indices = np.array([column_of[label] for label in chain.from_iterable(filter(None, rows))], np.int32)
    indptr = np.cumsum([0, *(len(row or ()) for row in rows)])
    matrix = csr_array((np.ones(len(indices), np.float32), indices, indptr), (len(rows), len(classes)))
    matrix.sort_indices()
    return matrix
