"""Cut a run of an unspaced script into its most probable sequence of known words."""

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import MARK, UNSPACED, kind_of
from topicboost.text.keys import WORD, distinct, extend, find

LONGEST_WORD = 24  # in folded characters, of which a Thai syllable takes about four
_NO_WORD = np.float32(-1e30)
_UNSEEN_COUNT = 0.5  # An unknown character is less likely than any word.


def word_scores(folded: np.ndarray, bounds: np.ndarray, counts: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The table of all prefixes of the words, and their log probabilities; last, an unknown character's."""
    numbers, firsts, table = distinct(_prefix_keys(folded, bounds), len(folded))
    frequencies = np.array([*counts, _UNSEEN_COUNT])
    scores = np.full(len(firsts) + 1, _NO_WORD)
    whole_words = numbers[bounds[1:] - 1]
    scores[np.append(whole_words, -1)] = np.log(frequencies / (frequencies.sum() + 1))
    return table, scores


@kernel
def _prefix_keys(folded: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    keys = np.empty(len(folded), np.uint64)
    for word in range(len(bounds) - 1):
        key = WORD
        for position in range(bounds[word], bounds[word + 1]):
            key = keys[position] = extend(key, folded[position])
    return keys


@helper
def segment(
    folded: np.ndarray,
    start: int,
    end: int,
    table: np.ndarray,
    scores: np.ndarray,
    best: np.ndarray,
    word_ends: np.ndarray,
) -> None:
    """For each position of the run `folded[start:end]`, where its word ends on the most probable path.

    best[i] = max over words w starting at i of log p(w) + best[i + len(w)]. No word starts with a mark.
    An unknown Han character is a word, and unknown letters of other scripts join into one.
    """
    best[end] = 0.0
    following, unknown_end = end, 0  # the next letter, and the end of the unknown word that it starts, if any
    for first in range(end - 1, start - 1, -1):
        kind = kind_of(folded[first])
        if kind == MARK:
            best[first] = -np.inf
            continue
        top, top_end, known = scores[-1] + best[following], following, False
        key = WORD
        for last in range(first, min(end, first + LONGEST_WORD)):
            key = extend(key, folded[last])
            number = find(table, key)
            if number < 0:
                break
            if scores[number] + best[last + 1] > top:
                top, top_end, known = scores[number] + best[last + 1], last + 1, True
        if known or kind != UNSPACED:
            unknown_end = 0
        elif 0 < unknown_end <= first + LONGEST_WORD:
            top_end = unknown_end
        else:
            unknown_end = top_end
        # Only a heap of marks makes a word too long. `cut` skips those that are left over.
        best[first], word_ends[first], following = top, min(top_end, first + LONGEST_WORD), first
