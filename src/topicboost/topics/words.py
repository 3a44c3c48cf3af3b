"""Choose the words that topics are made of."""

import re
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.corpus import Part
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import as_matrix
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, Tokens
from topicboost.text.vocabulary import Vocabulary, count_matrix
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.function_words import FUNCTION_WORDS

_MOST_WORDS = 25_000
_LEAST_WORDS = 10
_GIANT = 5  # times the median length
_ADDRESS_SIGNS, _ADDRESS_TOKENS = ("@", "http", "www"), np.arange(-1, 6)
_CODE = re.compile(r"[a-z]{2}|.*\d.*")
_COMMONEST = 0.3  # of the documents
_EDGE_SHARE, _USUAL_EDGE_SHARE = 0.6, 0.33


class TopicWords(NamedTuple):
    counter: WordCounter
    spellings: list[str]


def choose_topic_words(part: Part) -> TopicWords:
    """Words that are neither rare, ubiquitous, function words nor boilerplate, if enough remain."""
    tokens = part.tokens
    vocabulary = Vocabulary.of(tokens, 3 * _MOST_WORDS)
    spellings = vocabulary.words.spellings()
    counter, size = WordCounter(vocabulary.words.keys), tokens.n_documents
    filters = (
        [_could_name_a_topic(word) for word in spellings],
        _support(tokens, counter) >= (2 if size < 2_000 else 3),
        vocabulary.documents <= _COMMONEST * size + 20,
        # Abbreviations and codes only if they are common: encoded attachments are full of rare ones.
        (vocabulary.documents >= 0.01 * size)
        | np.array([not _CODE.fullmatch(word) for word in spellings], bool),
        ~_boilerplate(tokens, counter, np.array([word.startswith(_ADDRESS_SIGNS) for word in spellings])),
    )
    kept = np.ones(len(spellings), bool)
    for passed in filters:
        if (kept & passed).sum() >= _LEAST_WORDS:
            kept &= passed
    chosen = np.flatnonzero(kept)[:_MOST_WORDS]
    return TopicWords(WordCounter(counter.keys[chosen]), [spellings[word] for word in chosen])


def _could_name_a_topic(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha() and "'" not in word and word not in FUNCTION_WORDS


def _support(tokens: Tokens, counter: WordCounter) -> np.ndarray:
    """How many documents hold each word. A giant one counts for little, or a few attachments make a topic."""
    lengths = np.diff(tokens.bounds).clip(min=1)
    weights = (_GIANT * np.median(lengths) / lengths).clip(max=1)
    return count_matrix(tokens, counter.keys).astype(bool).T @ weights


def _boilerplate(tokens: Tokens, counter: WordCounter, signs: np.ndarray) -> np.ndarray:
    """Words that keep to addresses and to first and last paragraphs: headers, bylines and signatures."""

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
        columns = counter.columns(batch)
        anchors = np.flatnonzero(np.append(signs, False)[columns])
        at_edge[(anchors[:, None] + _ADDRESS_TOKENS).clip(0, len(columns) - 1)] = 1
        return np.bincount(2 * (columns + 1) + at_edge, minlength=2 * len(counter.keys) + 2)

    inner, outer = np.sum(thread_map(count, tokens.batches()), axis=0).reshape(-1, 2)[1:].T
    if outer.sum() > _USUAL_EDGE_SHARE * (inner + outer).sum():  # Short documents are little but their edges.
        return np.zeros(len(inner), bool)
    return outer > _EDGE_SHARE * (inner + outer + 1)


def topic_counts(part: Part, counter: WordCounter) -> csr_array:
    return as_matrix(thread_map(counter.cells, part.tokens.batches()), len(counter.keys))
