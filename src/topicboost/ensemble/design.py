"""What the members learn from: the features chosen for a corpus, and a shard's matrices of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.corpus.part import Part
from topicboost.ensemble.embedding import Embedding
from topicboost.ensemble.folds import FEW_DOCUMENTS
from topicboost.ensemble.ngrams import NgramCounts, Ngrams
from topicboost.ensemble.topic_member import TopicView
from topicboost.model.word_features import WordFeatures, inverse_document_frequency
from topicboost.parallel.shards import Shards
from topicboost.text.tokens import Words
from topicboost.text.vocabulary import Frequencies, Vocabulary, count_pairs, merge_frequencies

# These bound a model's size, and the memory that training takes.
_MOST_TERMS = 1_000_000
_MOST_WEIGHTS = 60_000_000  # terms × classes
# Letters in the median document. Above this, or twice this with few labels, n-grams add time and no accuracy.
_SHORT_TEXT = 160
_SAMPLE_DOCUMENTS = 500  # enough to find that median


class Design(NamedTuple):
    """One shard's documents, as each kind of member sees them."""

    words: csr_array
    characters: csr_array | None
    topics: TopicView | None
    vectors: np.ndarray | None

    @property
    def widths(self) -> tuple[int, int, int]:
        """The numbers of terms, n-grams and encoder dimensions, which are the rows of the weights."""
        n_ngrams = 0 if self.characters is None else self.characters.shape[1]
        return self.words.shape[1], n_ngrams, 0 if self.vectors is None else self.vectors.shape[1]


class Features(NamedTuple):
    """The terms of a corpus, its n-grams if its texts are short, and its topics if they are used."""

    terms: WordFeatures
    words: Words  # the spellings of the first terms
    ngrams: Ngrams | None
    embedding: Embedding | None = None

    @classmethod
    def choose(cls, shards: Shards[Part], n_classes: int) -> "Features":
        """The commonest words, pairs, subwords and n-grams, as many as the bounds on size allow."""
        fifth = min(_MOST_TERMS, _MOST_WEIGHTS // n_classes) // 5
        with progress.step("Counting words and pairs"):
            vocabulary = shards.map(_words, 5 * fifth).combine(Vocabulary.merge, 2 * fifth).only()
            pairs = shards.map(_pairs, 5 * fifth).combine(merge_frequencies, 2 * fifth).only()
            ngrams = None
            if shards.first().map(_is_short).only():
                counts = shards.map(_ngrams, 2 * fifth).combine(NgramCounts.merge, fifth).only()
                ngrams = Ngrams.choose(counts)
        return cls(WordFeatures.choose(vocabulary, pairs, fifth), vocabulary.words, ngrams)

    def no_commoner_than_labelled(self, shards: Shards[Part]) -> "Features":
        """Let unlabelled rows raise a term's inverse frequency, but not lower it.

        Otherwise a class that floods them would make its own words look too common to count.
        """
        counted = shards.map(_in_labelled, shards.share(self.terms)).combine(sum).only()
        documents, n_labelled = np.split(np.asarray(counted), [-1])
        idf = np.maximum(self.terms.idf, inverse_document_frequency(documents, int(n_labelled[0])))
        return self._replace(terms=replace(self.terms, idf=idf))

    def design(self, part: Part) -> Design:
        """The matrices of a shard."""
        words = self.terms.matrix(part.tokens)
        return Design(
            words,
            self.ngrams.matrix(part.tokens) if self.ngrams else None,
            self.embedding.view(self.terms, words) if self.embedding else None,
            part.vectors if part.vectors.shape[1] else None,
        )


def _words(part: Part, most: int) -> Vocabulary:
    return Vocabulary.of(part.tokens, most)


def _pairs(part: Part, most: int) -> Frequencies:
    return count_pairs(part.tokens, most, least_documents=2)


def _ngrams(part: Part, most: int) -> NgramCounts:
    return NgramCounts.of(part.tokens, most)


def _is_short(part: Part) -> bool:
    tokens = part.tokens.take(np.argsort(part.fingerprints)[:_SAMPLE_DOCUMENTS])
    letters_so_far = np.append(0, np.diff(tokens.words.bounds)[tokens.ids].cumsum())
    few_labels = np.count_nonzero(part.weights) < FEW_DOCUMENTS
    return bool(np.median(np.diff(letters_so_far[tokens.bounds])) <= _SHORT_TEXT * (1 + few_labels))


def _in_labelled(part: Part, terms: WordFeatures) -> np.ndarray:
    """How many labelled documents hold each term, and last, how many there are."""
    matrix = terms.matrix(part.take(part.weights > 0).tokens)
    return np.append(np.bincount(matrix.indices, minlength=matrix.shape[1]), matrix.shape[0])
