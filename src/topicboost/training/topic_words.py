"""Choose the words that topics are made of."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.model.topics import Counter
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import as_matrix
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, Tokens
from topicboost.text.vocabulary import Vocabulary
from topicboost.training.corpus import Part
from topicboost.training.function_words import FUNCTION_WORDS

_MOST_WORDS = 25_000
_LEAST_WORDS = 10
_COMMONEST = 0.3  # of the documents
_EDGE_SHARE = 0.6


class TopicWords(NamedTuple):
    counter: Counter
    spellings: list[str]


def choose_topic_words(part: Part) -> TopicWords:
    """Words that are neither rare, ubiquitous, function words nor boilerplate, if enough remain."""
    tokens = part.tokens
    vocabulary = Vocabulary.of(tokens, 3 * _MOST_WORDS)
    spellings = vocabulary.words.spellings()
    counter, size = Counter(vocabulary.words.keys), tokens.n_documents
    filters = (
        [_could_name_a_topic(word) for word in spellings],
        vocabulary.documents >= (2 if size < 2_000 else 3),
        vocabulary.documents <= _COMMONEST * size + 20,
        ~_boilerplate(tokens, counter),
    )
    kept = np.ones(len(spellings), bool)
    for passed in filters:
        if (kept & passed).sum() >= _LEAST_WORDS:
            kept &= passed
    chosen = np.flatnonzero(kept)[:_MOST_WORDS]
    return TopicWords(Counter(counter.keys[chosen]), [spellings[word] for word in chosen])


def _could_name_a_topic(word: str) -> bool:
    return len(word) > 1 and not word[0].isdigit() and "'" not in word and word not in FUNCTION_WORDS


def _boilerplate(tokens: Tokens, counter: Counter) -> np.ndarray:
    """Words that keep to the first and last paragraphs: those of mail headers, bylines and signatures."""

    def count(batch: Tokens) -> np.ndarray:
        marks = batch.marks
        lengths = np.diff(batch.bounds)
        last_start = np.where(
            marks[:, LAST_PARAGRAPH_START] > marks[:, FIRST_PARAGRAPH_END],
            marks[:, LAST_PARAGRAPH_START],
            lengths,
        )
        first_end = np.maximum(marks[:, FIRST_PARAGRAPH_END], marks[:, SUMMARY_END])
        edges = np.column_stack([0 * lengths, marks[:, SUMMARY_END], first_end, last_start, lengths])
        at_edge = np.repeat(np.tile([0, 1, 0, 1], len(lengths)), np.diff(edges).ravel())
        return np.bincount(2 * (counter.columns(batch) + 1) + at_edge, minlength=2 * len(counter.keys) + 2)

    inner, outer = np.sum(thread_map(count, tokens.batches()), axis=0).reshape(-1, 2)[1:].T
    if outer.sum() > _EDGE_SHARE / 2 * (inner + outer).sum():  # Short documents are little but their edges.
        return np.zeros(len(inner), bool)
    return outer > _EDGE_SHARE * (inner + outer + 1)


def topic_counts(part: Part, counter: Counter) -> csr_array:
    return as_matrix(thread_map(counter.cells, part.tokens.batches()), len(counter.keys))
