"""Choose the words that LDABoost counts (§2.3, steps 2 and 3)."""

import numpy as np

from topicboost.corpus.part import Part
from topicboost.text.vocabulary import Vocabulary
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.function_words import function_word_keys
from topicboost.topics.words import TopicWords, choose_topic_words

_MOST_WORDS = 200_000
_MOST_COUNTS = 10_000_000  # words × classes, which bounds a learner's memory and the model's size
_SHORT_TEXT = 50  # The median tokens in a document, under which it has no word to spare.
_UBIQUITOUS = 0.3  # of the documents; such a word would draw documents of all classes into one topic


def all_words(part: Part) -> WordCounter:
    """The words of LDABoost.1, which filters nothing."""
    return WordCounter(_vocabulary(part).words.keys)


def words_for_topics(part: Part) -> TopicWords:
    """The usual content words. In short text, also the rare, short and function words that those leave out.

    Only the content words can name a topic, so no other word is stored in clear.
    """
    content = choose_topic_words(part)
    if np.median(np.diff(part.tokens.bounds)) >= _SHORT_TEXT:
        return content
    vocabulary = _vocabulary(part)
    keys = vocabulary.words.keys
    wanted = vocabulary.documents <= _UBIQUITOUS * vocabulary.n_documents
    mostly_unlabelled = np.mean(part.weights == 0) > 0.5
    if mostly_unlabelled:  # Without labels to steer them, topics would form around turns of phrase.
        wanted &= ~vocabulary.words.is_punctuation() & ~np.isin(keys, function_word_keys(part.tokens))
    words = vocabulary.words.take(np.flatnonzero(wanted | np.isin(keys, content.counter.keys)))
    return TopicWords(WordCounter(words.keys), words.spellings(), content.naming_keys)


def _vocabulary(part: Part) -> Vocabulary:
    return Vocabulary.of(part.tokens, min(_MOST_WORDS, _MOST_COUNTS // part.labels.shape[1]))
