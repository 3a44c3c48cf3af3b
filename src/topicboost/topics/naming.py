"""The words by which a person recognises a topic."""

import numpy as np

from topicboost.topic_space.space import TopicSpace

# The weight of probability against lift, as Sievert and Shirley's "relevance" has it. Probability alone
# gives every topic the same common words, and lift alone gives rare names and misspellings.
_PROBABILITY_WEIGHT = 0.5


def distinctive_words(space: TopicSpace, sizes: np.ndarray, n: int) -> np.ndarray:
    """The (topics, n) indexes of each topic's most telling words, best first; fewer if words run out.

    Words rank by w log p(word | topic) + (1 - w) log(p(word | topic) / p(word)), where `sizes`, the topics'
    shares of the tokens, give p(word).
    """
    tiny = np.finfo(np.float32).tiny
    overall = np.einsum("wk,k->w", space.word_topic, np.asarray(sizes, np.float32))
    commonness = (1 - _PROBABILITY_WEIGHT) * np.log(overall + tiny)
    n = min(n, len(overall))
    ranked = np.empty((len(sizes), n), np.intp)
    for topic, probabilities in enumerate(space.word_topic.T):
        relevance = np.log(probabilities + tiny) - commonness
        # Not the partition's own order, which breaks ties differently from one CPU to another.
        candidates = np.flatnonzero(relevance >= np.partition(relevance, -n)[-n])
        ranked[topic] = candidates[np.argsort(-relevance[candidates], kind="stable")[:n]]
    return ranked
