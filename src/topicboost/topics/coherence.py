"""How well a topic's words belong together."""

import numpy as np
from scipy.sparse import csc_array, csr_array


def npmi(counts: csr_array, top_words: np.ndarray) -> np.ndarray:
    """Each topic's mean normalised pointwise mutual information over the pairs of its `top_words`.

    With p the share of the documents in `counts` that hold a word or a pair, a pair scores
    log(p(a, b) / (p(a) p(b))) / -log p(a, b): 1 if the two always meet, 0 by chance, -1 if they never do.
    A word that `counts` lacks never meets another, and a topic of one word scores 0.
    """
    top_words = np.asarray(top_words)
    scores = np.zeros(len(top_words))
    first, second = np.triu_indices(top_words.shape[1], 1)
    if not len(first):
        return scores
    words, columns = np.unique(top_words, return_inverse=True)
    present = csc_array(csr_array(counts)[:, words] > 0, dtype=np.int32)
    for topic, own_columns in enumerate(columns.reshape(top_words.shape)):
        own = present[:, own_columns]
        shares = (own.T @ own).toarray() / max(1, counts.shape[0])
        together, by_chance = shares[first, second], shares[first, first] * shares[second, second]
        pairs = np.where(together > 0, 1.0, -1.0)
        between = (together > 0) & (together < 1)
        pairs[between] = np.log(together[between] / by_chance[between]) / -np.log(together[between])
        scores[topic] = pairs.mean()
    return scores
