"""Choose the words that topics are made of."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.part import Part
from topicboost.parallel.threads import thread_map
from topicboost.text.characters import CODE_MASK
from topicboost.text.tally import as_matrix
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, Tokens, Words
from topicboost.text.vocabulary import Vocabulary, count_matrix
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.function_words import function_word_keys, keys_of

_MOST_WORDS = 25_000  # Rarer words cost memory in every topic, and change none.
_MOST_SHARED_WORDS = 40_000
_ENOUGH_SHARED_WORDS = 1_000  # With these, no filter is skipped, so the other words need not be looked at.
_LEAST_WORDS = 10  # A filter that would leave fewer is skipped.
_MANY_DOCUMENTS = 2_000  # From here on, a word must be in three documents and not only two.
_GIANT = 5  # A document longer than this many times the median counts for less.
_COMMONEST, _SMALL_CORPUS_SLACK = 0.3, 20  # A word may be in this share of the documents, plus this many.
# Abbreviations and codes must be in this share of the documents: encoded attachments are full of rare ones.
_CODE, _COMMON_CODE = re.compile(r"[a-z]{2}|.*\d.*"), 0.01
_LINK_STARTS, _ADDRESS_WORDS = ("http", "https", "www"), np.arange(-1, 6)  # An address spans about these.
_EDGE_SHARE = 0.6  # A word with more of its uses than this at the edges of documents is boilerplate.
_USUAL_EDGE_SHARE = 0.33  # Where all words are there more often, the documents are little but their edges.
_NOT_IN_NAMES = re.compile("['@ๆ]")  # Of contractions, addresses, and Thai adverbs, which end in "ditto".
# One letter said again and again, or one of Thai or Lao with its marks: what is left of a word cut wrongly.
_ONE_LETTER = re.compile(r"(.)\1{2,}|([\u0e00-\u0eff])(?:\2|\W*)")
# Japanese writes grammar in hiragana, so a word with any is a particle or a verb's stem, unless a compound.
_INFLECTED = re.compile(r"(?!(?:.*[一-鿿]){2}).*[ぁ-ゟ]")


class TopicWords(NamedTuple):
    """The words that a topic model counts."""

    counter: WordCounter
    spellings: list[str]
    naming_keys: np.ndarray | None = None  # of the words that may name a topic; None if not yet chosen


def choose_topic_words(part: Part, stop_keys: Sequence[int] = ()) -> TopicWords:
    """Words that are neither rare, ubiquitous, function words nor boilerplate, if enough remain."""
    tokens = part.tokens
    vocabulary = _vocabulary(tokens, 3 * _MOST_WORDS, stop_keys)
    spellings, documents, size = vocabulary.words.spellings(), vocabulary.documents, tokens.n_documents
    counter = WordCounter(vocabulary.words.keys)
    is_content = np.array(list(map(_could_name_a_topic, spellings)), bool)
    is_content &= ~np.isin(
        counter.keys, np.append(function_word_keys(tokens), np.array(stop_keys, np.uint64))
    )
    is_code = np.array([bool(_CODE.fullmatch(word)) for word in spellings], bool)
    filters = (
        is_content,
        _support(tokens, counter) >= (2 if size < _MANY_DOCUMENTS else 3),
        documents <= _COMMONEST * size + _SMALL_CORPUS_SLACK,
        (documents >= _COMMON_CODE * size) | ~is_code,
        ~_boilerplate(tokens, counter),
    )
    kept = np.ones(len(spellings), bool)
    for passed in filters:
        if (kept & passed).sum() >= _LEAST_WORDS:
            kept &= passed
    chosen = np.flatnonzero(kept)[:_MOST_WORDS]
    # Names are saved in clear, so a word of a single document never makes one.
    naming = chosen[is_content[chosen] & (documents[chosen] >= 2)]
    return TopicWords(
        WordCounter(counter.keys[chosen]), [spellings[word] for word in chosen], counter.keys[naming]
    )


def shared_words(part: Part, content: TopicWords, stop_keys: Sequence[int] = ()) -> TopicWords:
    """Every word of two documents or more, function words too, in the order of their keys."""
    vocabulary = _vocabulary(part.tokens, _MOST_SHARED_WORDS, stop_keys)
    shared = np.flatnonzero(vocabulary.documents >= min(2, vocabulary.documents.max()))
    words = vocabulary.words.take(shared[np.argsort(vocabulary.words.keys[shared])])
    return TopicWords(WordCounter(words.keys), words.spellings(), content.naming_keys)


def topic_counts(part: Part, counter: WordCounter) -> csr_array:
    """The (documents, words) damped counts."""
    return as_matrix(thread_map(counter.cells, part.tokens.batches()), len(counter.keys))


def is_inflected(word: str) -> bool:
    """Whether a word is a piece of Japanese grammar."""
    return not word.isascii() and bool(_INFLECTED.match(word))


def _vocabulary(tokens: Tokens, most: int, stop_keys: Sequence[int]) -> Vocabulary:
    """The commonest words, without punctuation and the user's stop words unless there is nothing else."""
    vocabulary = Vocabulary.of(tokens, most)
    unwanted = vocabulary.words.is_punctuation() | np.isin(
        vocabulary.words.keys, np.array(stop_keys, np.uint64)
    )
    lone = vocabulary.documents < 2
    if (~unwanted & ~lone).sum() >= _ENOUGH_SHARED_WORDS:
        unwanted |= lone
    return vocabulary if unwanted.all() else vocabulary.take(np.flatnonzero(~unwanted))


def _could_name_a_topic(word: str) -> bool:
    """Not a number, an address, a contraction, a piece of grammar, or one letter, however drawn out."""
    if not word[0].isalpha() or _NOT_IN_NAMES.search(word) or is_inflected(word):
        return False
    return len(word) > 1 and not _ONE_LETTER.fullmatch(word)


def _support(tokens: Tokens, counter: WordCounter) -> np.ndarray:
    """How many documents hold each word. A giant one counts for little, or a few attachments make a topic."""
    lengths = np.diff(tokens.bounds).clip(min=1)
    weights = (_GIANT * np.median(lengths) / lengths).clip(max=1)
    return count_matrix(tokens, counter.keys).astype(bool).T @ weights


def _starts_address(words: Words) -> np.ndarray:
    """Whether each word starts a link, or is a mailbox ("ann@") or a handle ("@ann")."""
    ends = words.letters[np.stack([words.bounds[:-1], words.bounds[1:] - 1])] & CODE_MASK
    return (ends == ord("@")).any(axis=0) | np.isin(words.keys, keys_of(_LINK_STARTS))


def _boilerplate(tokens: Tokens, counter: WordCounter) -> np.ndarray:
    """Words that keep to addresses and to first and last paragraphs: headers, bylines and signatures."""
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
