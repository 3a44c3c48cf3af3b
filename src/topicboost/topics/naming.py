"""The words by which a person recognises a topic."""

import numpy as np

from topicboost.topic_space.space import TopicSpace

# The weight of probability against lift, as Sievert and Shirley's "relevance" has it. Probability alone
# gives every topic the same common words, and lift alone gives rare names and misspellings.
_PROBABILITY_WEIGHT = 0.5


def distinctive_words(
    space: TopicSpace, sizes: np.ndarray, n: int, allowed: np.ndarray | None = None
) -> np.ndarray:
    """Each topic's most telling words, best first.

    Words rank by w log p(word | topic) + (1 - w) log(p(word | topic) / p(word)).

    Parameters
    ----------
    space : TopicSpace
        A fitted model's `space_`.
    sizes : array of shape (topics,)
        The topics' shares of the tokens, which give p(word).
    n : int
        How many words to give for each topic; fewer if there are not so many.
    allowed : bool array of shape (words, 1) or (words, topics), optional
        The words to choose from. Where a topic's run out, its row ends in -1.

    Returns
    -------
    ndarray of shape (topics, n)
        The words' columns.

    Examples
    --------
    >>> from topicboost import LDA
    >>> model = LDA(2).fit([[9, 9, 0, 0], [0, 0, 4, 4]] * 5)
    >>> sorted(distinctive_words(model.space_, model.topic_sizes_, 2)[0].tolist())
    [0, 1]
    """
    tiny = np.finfo(np.float32).tiny
    overall = np.einsum("wk,k->w", space.word_topic, np.asarray(sizes, np.float32))
    commonness = (1 - _PROBABILITY_WEIGHT) * np.log(overall + tiny)
    allowed = np.broadcast_to(True if allowed is None else allowed, space.word_topic.shape)
    ranked = np.full((len(sizes), min(n, len(overall))), -1, np.intp)
    for topic in range(len(sizes)):
        words = np.flatnonzero(allowed[:, topic])
        relevance = np.log(space.word_topic[words, topic] + tiny) - commonness[words]
        # Not the partition's own order, which breaks ties differently from one CPU to another.
        least = np.partition(relevance, -n)[-n] if len(words) > n else -np.inf
        candidates = np.flatnonzero(relevance >= least)
        best = words[candidates[np.argsort(-relevance[candidates], kind="stable")[:n]]]
        ranked[topic, : len(best)] = best
    return ranked
