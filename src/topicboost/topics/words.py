"""Choose the words that topics are made of."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.part import Part
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import as_matrix
from topicboost.text.tokens import Tokens
from topicboost.text.vocabulary import Vocabulary, count_matrix
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.boilerplate import boilerplate
from topicboost.topics.function_words import function_word_keys

_MOST_WORDS = 25_000  # Rarer words cost memory in every topic, and change none.
_MOST_SHARED_WORDS = 40_000
_ENOUGH_SHARED_WORDS = 1_000  # With these, no filter is skipped, so the other words need not be looked at.
_LEAST_WORDS = 10  # A filter that would leave fewer is skipped.
_MANY_DOCUMENTS = 2_000  # From here on, a word must be in three documents and not only two.
_GIANT = 5  # A document longer than this many times the median counts for less.
_COMMONEST, _SMALL_CORPUS_SLACK = 0.3, 20  # A word may be in this share of the documents, plus this many.
# Abbreviations and codes must be in this share of the documents: encoded attachments are full of rare ones.
_CODE, _COMMON_CODE = re.compile(r"[a-z]{2}$|\D*+."), 0.01
# Japanese writes grammar in hiragana, so a word with any is a particle or a verb's stem, unless a compound.
_INFLECTED = re.compile(r"(?!(?:.*[一-鿿]){2}).*[ぁ-ゟ]")
_NO_NAME = re.compile(
    "|".join(
        [
            r"[\W\d_]",  # a number or a sign
            r"(.)(?:\1{2,})?$",  # one letter, or one drawn out
            r"([\u0e00-\u0eff])(?:\2|\W*)$",  # one of Thai or Lao with its marks, left by a wrong cut
            r"[^'@ๆ]*+.",  # a contraction, an address, or a Thai adverb, which ends in "ditto"
            r"(?![\x00-\u3000])" + _INFLECTED.pattern,
        ]
    )
)


class TopicWords(NamedTuple):
    """The words that a topic model counts."""

    counter: WordCounter
    spellings: list[str]
    naming_keys: np.ndarray | None = None  # of the words that may name a topic; None if not yet chosen


def choose_topic_words(part: Part, stop_keys: Sequence[int] = ()) -> TopicWords:
    """Words that are neither rare, ubiquitous, function words nor boilerplate, if enough remain."""
    tokens = part.tokens
    least_documents = 2 if tokens.n_documents < _MANY_DOCUMENTS else 3
    vocabulary = _vocabulary(tokens, 3 * _MOST_WORDS, least_documents, stop_keys)
    spellings, documents, size = vocabulary.words.spellings(), vocabulary.documents, tokens.n_documents
    counter = WordCounter(vocabulary.words.keys)
    is_content = ~_matches(_NO_NAME.match, spellings)
    ignored_keys = np.append(function_word_keys(tokens), np.array(stop_keys, np.uint64))
    is_content &= ~np.isin(counter.keys, ignored_keys)
    is_code = _matches(_CODE.match, spellings)
    filters = (
        is_content,
        _support(tokens, counter) >= least_documents,
        documents <= _COMMONEST * size + _SMALL_CORPUS_SLACK,
        (documents >= _COMMON_CODE * size) | ~is_code,
        ~boilerplate(tokens, counter),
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
    vocabulary = _vocabulary(part.tokens, _MOST_SHARED_WORDS, 2, stop_keys)
    shared = np.flatnonzero(vocabulary.documents >= min(2, vocabulary.documents.max()))
    words = vocabulary.words.take(shared[np.argsort(vocabulary.words.keys[shared])])
    return TopicWords(WordCounter(words.keys), words.spellings(), content.naming_keys)


def topic_counts(part: Part, counter: WordCounter) -> csr_array:
    """The (documents, words) damped counts."""
    return as_matrix(thread_map(counter.cells, part.tokens.batches()), len(counter.keys))


def is_inflected(word: str) -> bool:
    """Whether a word is a piece of Japanese grammar."""
    return not word.isascii() and bool(_INFLECTED.match(word))


def _vocabulary(tokens: Tokens, most: int, least_documents: int, stop_keys: Sequence[int]) -> Vocabulary:
    """The commonest words, without punctuation and the user's stop words unless there is nothing else."""
    vocabulary = Vocabulary.of(tokens, most)
    is_stopped = np.isin(vocabulary.words.keys, np.array(stop_keys, np.uint64))
    unwanted = is_stopped | vocabulary.words.is_punctuation()
    rare = vocabulary.documents < least_documents
    if (~unwanted & ~rare).sum() >= _ENOUGH_SHARED_WORDS:
        unwanted |= rare
    return vocabulary if unwanted.all() else vocabulary.take(np.flatnonzero(~unwanted))


def _matches(match: Callable[[str], object], words: list[str]) -> np.ndarray:
    return np.fromiter(map(bool, map(match, words)), bool, len(words))


def _support(tokens: Tokens, counter: WordCounter) -> np.ndarray:
    """How many documents hold each word. A giant one counts for little, or a few attachments make a topic."""
    lengths = np.diff(tokens.bounds).clip(min=1)
    weights = (_GIANT * np.median(lengths) / lengths).clip(max=1)
    return count_matrix(tokens, counter.keys).astype(bool).T @ weights
