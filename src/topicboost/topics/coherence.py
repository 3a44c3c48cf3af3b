"""How well a topic's words belong together."""

import numpy as np
from scipy.sparse import csr_array


def npmi(counts: csr_array, top_words: np.ndarray) -> np.ndarray:
    """Each topic's mean normalised pointwise mutual information over the pairs of its words.

    With p the share of the documents that hold a word or a pair, a pair scores
    log(p(a, b) / (p(a) p(b))) / -log p(a, b): 1 if the two always meet, 0 by chance, -1 if they never do.
    A word that `counts` lacks never meets another, and a topic of one word scores 0.

    Parameters
    ----------
    counts : sparse matrix of shape (documents, words)
        The reference documents.
    top_words : array of shape (topics, n)
        The columns of each topic's words. Entries of -1 are skipped.

    Returns
    -------
    ndarray of shape (topics,)

    Examples
    --------
    >>> npmi([[1, 1, 0], [0, 0, 1]], [[0, 1], [0, 2]]).tolist()
    [1.0, -1.0]
    """
    top_words, counts = np.asarray(top_words), csr_array(counts)
    first, second = np.triu_indices(top_words.shape[1], 1)
    topics, places = np.nonzero((top_words[:, first] >= 0) & (top_words[:, second] >= 0))
    if not len(topics):
        return np.zeros(len(top_words))
    words, columns = np.unique(top_words.clip(min=0), return_inverse=True)
    columns = columns.reshape(top_words.shape)
    left, right = columns[topics, first[places]], columns[topics, second[places]]
    present = csr_array(counts[:, words] > 0, dtype=np.int32)
    shares = csr_array(present.T @ present) / max(1, counts.shape[0])
    together, by_chance = shares[left, right], shares.diagonal()[left] * shares.diagonal()[right]
    scores = np.where(together > 0, 1.0, -1.0)
    between = (together > 0) & (together < 1)
    scores[between] = np.log(together[between] / by_chance[between]) / -np.log(together[between])
    n_pairs = np.bincount(topics, minlength=len(top_words))
    return np.bincount(topics, scores, len(top_words)) / n_pairs.clip(min=1)
