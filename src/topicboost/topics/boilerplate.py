"""Find the words of headers, bylines and signatures, which would make topics of senders and not subjects."""

import numpy as np

from topicboost.parallel.threads import thread_map
from topicboost.text.characters import CODE_MASK
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, Tokens, Words
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.function_words import keys_of

_LINK_STARTS, _ADDRESS_WORDS = ("http", "https", "www"), np.arange(-1, 6)  # An address spans about these.
_EDGE_SHARE = 0.6  # A word with more of its uses than this at the edges of documents is boilerplate.
_USUAL_EDGE_SHARE = 0.33  # Where all words are there more often, the documents are little but their edges.


def boilerplate(tokens: Tokens, counter: WordCounter) -> np.ndarray:
    """Whether each of the counter's words keeps to addresses and to first and last paragraphs."""
    starts_address = _starts_address(tokens.words)
    is_skipped = tokens.words.is_punctuation() & ~starts_address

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
        is_word = ~is_skipped[batch.ids]
        columns, at_edge = columns[is_word], at_edge[is_word]
        anchors = np.flatnonzero(starts_address[batch.ids[is_word]])
        at_edge[(anchors[:, None] + _ADDRESS_WORDS).clip(0, len(columns) - 1)] = 1
        return np.bincount(2 * (columns + 1) + at_edge, minlength=2 * len(counter.keys) + 2)

    inner, outer = np.sum(thread_map(count, tokens.batches()), axis=0).reshape(-1, 2)[1:].T
    if outer.sum() > _USUAL_EDGE_SHARE * (inner + outer).sum():
        return np.zeros(len(inner), bool)
    return outer > _EDGE_SHARE * (inner + outer + 1)


def _starts_address(words: Words) -> np.ndarray:
    """Whether each word starts a link, or is a mailbox ("ann@") or a handle ("@ann")."""
    ends = words.letters[np.stack([words.bounds[:-1], words.bounds[1:] - 1])] & CODE_MASK
    return (ends == ord("@")).any(axis=0) | np.isin(words.keys, keys_of(_LINK_STARTS))
