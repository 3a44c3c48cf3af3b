"""Choose the character n-grams of a corpus, and make the matrix that the character member trains on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from topicboost.model.character_features import LONGEST, CharacterFeatures, Characters
from topicboost.model.word_features import inverse_document_frequency
from topicboost.parallel.threads import thread_map
from topicboost.text.keys import distinct, find_all, table_of
from topicboost.text.tally import ONES, as_matrix, tally
from topicboost.text.tokens import Tokens
from topicboost.text.vocabulary import add_up

# Among this many documents, an n-gram that only one holds adds nothing to accuracy. Among fewer, it does.
_MANY_DOCUMENTS = 2_000


class NgramCounts(NamedTuple):
    """N-grams with the number of documents that hold each."""

    keys: np.ndarray
    documents: np.ndarray
    prefixes: np.ndarray  # the key of the n-gram without its last character, or 0
    n_documents: int

    @classmethod
    def of(cls, tokens: Tokens, most: int) -> "NgramCounts":
        """The `most` commonest n-grams of the documents."""
        return cls.merge(thread_map(_count_batch, tokens.batches()), most)

    @classmethod
    def merge(cls, pieces: Sequence["NgramCounts"], most: int) -> "NgramCounts":
        """The `most` commonest n-grams of all pieces. A prefix ranks before what it begins."""
        keys, documents, prefixes, sizes = zip(*pieces, strict=True)
        totals, firsts = add_up(np.concatenate(keys), np.concatenate(documents))
        kept = totals.commonest(most)
        return cls(*totals.take(kept), np.concatenate(prefixes)[firsts[kept]], sum(sizes))


class Ngrams(NamedTuple):
    """The n-grams of a model in training."""

    features: CharacterFeatures
    prefixes: csr_array  # (n-grams, n-grams): each one's row has the value of itself and of each prefix

    @classmethod
    def choose(cls, counts: NgramCounts) -> "Ngrams":
        """An n-gram's value is the root of its inverse document frequency; the SVM supplies the rest."""
        kept = counts.documents >= (2 if counts.n_documents >= _MANY_DOCUMENTS else 1)
        keys, size = counts.keys[kept], int(kept.sum())
        idf = inverse_document_frequency(counts.documents[kept], counts.n_documents)
        shorter = np.append(find_all(table_of(keys), counts.prefixes[kept]), np.int32(-1))
        chains = np.empty((size, LONGEST), np.int32)
        chains[:, 0] = np.arange(size)
        for step in range(1, LONGEST):
            chains[:, step] = shorter[chains[:, step - 1]]
        held = chains >= 0
        indptr = np.append(0, held.sum(axis=1).cumsum()).astype(np.int32)
        prefixes = csr_array((np.sqrt(idf)[chains[held]], chains[held], indptr), (size, size))
        squares = (idf[chains] * held).sum(axis=1).astype(np.float16)  # as a model file holds them
        return cls(CharacterFeatures(keys, squares.astype(np.float32)), prefixes)

    def matrix(self, tokens: Tokens) -> csr_array:
        """The (documents, n-grams) values, with rows of about unit length."""

        def of_batch(batch: Tokens) -> csr_array:
            return as_matrix([self.features.rows(batch)], len(self.features.keys)) @ self.prefixes

        return vstack(thread_map(of_batch, tokens.batches()), format="csr")


def _count_batch(tokens: Tokens) -> NgramCounts:
    characters = Characters.of(tokens)
    keys = characters.ngrams().ravel()
    numbers, firsts, _ = distinct(keys, len(keys) // 16)
    documents = np.bincount(tally(numbers, characters.indptr * LONGEST, ONES)[1], minlength=len(firsts))
    prefixes = np.where(firsts % LONGEST > 0, keys[firsts - 1], np.uint64(0))
    real = keys[firsts] != 0
    return NgramCounts(keys[firsts[real]], documents[real], prefixes[real], tokens.n_documents)
