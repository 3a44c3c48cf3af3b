"""The Chinese words of a training set, and the segmentation that uses them.

rjieba finds the words once, in a sample of the training text. They then travel in the model, and every
text is cut into its most probable sequence of them. So prediction needs no dictionary beside the model,
and cannot drift when rjieba changes.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import HAN_RANGES, fold
from topicboost.text.keys import WORD, distinct, extend, find

LONGEST_WORD = 8
MOST_WORDS = 60_000
_SAMPLE_CHARACTERS = 2_000_000
_NO_WORD = np.float32(-1e30)
_HAN_RUN = "[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in HAN_RANGES) + "]+"


class Lexicon:
    """Words with how often each was seen."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MOST_WORDS])

    @classmethod
    def learn(cls, texts: list[str]) -> "Lexicon":
        texts = [text for text in texts if not text.isascii()]
        stride = sum(map(len, texts)) // _SAMPLE_CHARACTERS + 1
        sample = "\n".join(text[:_SAMPLE_CHARACTERS] for text in texts[::stride])
        runs = re.findall(_HAN_RUN, sample)
        if not runs:
            return cls({})
        import rjieba  # Loading its dictionary is slow, and only Chinese needs it.

        words = Counter(rjieba.cut(" ".join(runs), hmm=False))
        return cls(
            {word: count for word, count in words.items() if word != " " and len(word) <= LONGEST_WORD}
        )

    @classmethod
    def checked(cls, counts: Mapping[str, int]) -> "Lexicon":
        """A lexicon from a file, which raises ValueError unless it is one that `learn` could have made."""
        if counts and not (re.fullmatch(_HAN_RUN, "".join(counts)) and max(map(len, counts)) <= LONGEST_WORD):
            raise ValueError("its lexicon holds something other than Chinese words")
        return cls(counts)

    @cached_property
    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """The table of all prefixes of words, and their log probabilities; last, an unseen character's."""
        folded, bounds = fold(list(self.counts))
        numbers, firsts, table = distinct(_prefix_keys(folded, bounds), len(folded))
        counts = np.array([*self.counts.values(), 0.5])
        scores = np.full(len(firsts) + 1, _NO_WORD)
        scores[np.append(numbers[bounds[1:] - 1], -1)] = np.log(counts / (counts.sum() + 1))
        return table, scores

    def __getstate__(self) -> dict[str, dict[str, int]]:
        return {"counts": self.counts}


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
    """For each position of a run of Han characters, where its word ends on the most probable path.

    best[i] = max over words w starting at i of log p(w) + best[i + len(w)].
    """
    best[end] = 0.0
    for first in range(end - 1, start - 1, -1):
        top, top_end = scores[-1] + best[first + 1], first + 1
        key = WORD
        for last in range(first, min(end, first + LONGEST_WORD)):
            key = extend(key, folded[last])
            number = find(table, key)
            if number < 0:
                break
            if scores[number] + best[last + 1] > top:
                top, top_end = scores[number] + best[last + 1], last + 1
        best[first], word_ends[first] = top, top_end
