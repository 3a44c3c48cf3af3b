"""Name topics by their first words, with a phrase in place of a word that mostly occurs in one.

In scripts without spaces this also mends a name or loanword that the tokenizer has cut into pieces.
"""

import re
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np

from topicboost.text.characters import KATAKANA
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import NAME_TERMS
from topicboost.topics.words import TopicWords, is_inflected

_BOUND_SHARE = 0.6  # A phrase takes in a content word that stands beside this share of its uses in a topic,
_PIECE_SHARE = 0.8  # and in an unspaced script any token, if that is so of this share of all its uses.
# A lone syllable of Thai is more likely a piece, of a loanword that is spelled in several ways.
_SYLLABLE, _SYLLABLE_SHARE, _MANY_USES = re.compile(r"[\u0e00-\u0eff]{,3}"), 0.35, 10
_LONGEST_PHRASE, _MOST_PIECES = 3, 4
_SHORTEST_STEM = 3
Term = tuple[list[str], str]  # its words, and what joins them


def topic_names(tokens: Tokens, main_topics: np.ndarray, words: TopicWords, top: np.ndarray) -> list[str]:
    """A name for each topic, from the columns `top` of its words and from the documents that it leads."""
    phrases = _Phrases(tokens, main_topics, words, top)
    return [
        name_of(phrases.around(column, topic) for column in columns if column >= 0)
        for topic, columns in enumerate(top.tolist())
    ]


def name_of(terms: Iterable[Term]) -> str:
    """The first terms that repeat no earlier word."""
    chosen: list[str] = []
    used: list[str] = []
    for members, joiner in terms:
        if not any(_same_stem(member, word) for member in members for word in used):
            chosen.append(joiner.join(members))
            used += members
        if len(chosen) == NAME_TERMS:
            break
    return ", ".join(chosen)


def _same_stem(first: str, second: str) -> bool:
    """Whether two words differ only in a short ending, as "car" and "cars" do."""
    stem = len(commonprefix([first, second]))  # noqa: RUF071 (these are words, not paths)
    ending = max(len(first), len(second)) - stem
    return first == second or (stem >= _SHORTEST_STEM and ending <= min(2, stem // 2))


class _Phrases:
    """Where the topics' words occur, and what stands beside them."""

    def __init__(self, tokens: Tokens, main_topics: np.ndarray, words: TopicWords, top: np.ndarray) -> None:
        assert words.naming_keys is not None
        self._tokens, self._main_topics, self._words = tokens, main_topics, words
        self._is_content = np.isin(tokens.words.keys, words.naming_keys)
        self._is_unspaced = tokens.words.is_unspaced() | (tokens.words.kinds() == KATAKANA)
        is_wanted = np.isin(tokens.words.keys, words.counter.keys[top[top >= 0]])
        positions = np.flatnonzero(is_wanted[tokens.ids])
        keys = tokens.words.keys[tokens.ids[positions]]
        order = np.argsort(keys, kind="stable")
        self._keys, self._positions = keys[order], positions[order]

    def around(self, column: int, topic: int) -> Term:
        """The word of that column, with the neighbours that it keeps to in the topic's documents."""
        key, tokens = self._words.counter.keys[column], self._tokens
        starts = self._positions[self._keys.searchsorted(key) : self._keys.searchsorted(key, "right")]
        if not len(starts):
            return [self._words.spellings[column]], ""
        documents = np.searchsorted(tokens.bounds, starts, "right") - 1
        phrase = [int(tokens.ids[starts[0]])]
        is_unspaced = self._is_unspaced[phrase[0]]
        for step in (-1, 1):
            while len(phrase) < (_MOST_PIECES if is_unspaced else _LONGEST_PHRASE):
                beside = starts - 1 if step < 0 else starts + len(phrase)
                inside = (beside >= tokens.bounds[documents]) & (beside < tokens.bounds[documents + 1])
                neighbours = np.where(inside, tokens.ids.take(beside, mode="clip"), -1)
                neighbour = self._bound_neighbour(phrase, neighbours, documents, topic)
                if neighbour is None:
                    break
                phrase.insert(0 if step < 0 else len(phrase), neighbour)
                kept = neighbours == neighbour
                starts, documents = np.minimum(starts, beside)[kept], documents[kept]
        return self._spellings(phrase), "" if self._is_unspaced[phrase].all() else " "

    def _bound_neighbour(
        self, phrase: list[int], neighbours: np.ndarray, documents: np.ndarray, topic: int
    ) -> int | None:
        """The commonest of the phrase's `neighbours` (-1 for none) in the topic, if it is to join it."""
        in_topic = self._main_topics[documents] == topic
        candidates, counts = np.unique(neighbours[in_topic], return_counts=True)
        if not len(counts) or counts.max() < _SYLLABLE_SHARE * in_topic.sum():
            return None
        neighbour = int(candidates[counts.argmax()])
        is_beside = neighbours == neighbour
        # A phrase is saved in clear, so it must not give a single document away.
        if neighbour < 0 or neighbour in phrase or np.ptp(documents[is_beside]) == 0:
            return None
        if self._is_content[neighbour] and is_beside[in_topic].mean() >= _BOUND_SHARE:
            return neighbour
        if not self._is_unspaced[[*phrase, neighbour]].all():
            return None
        *own, other = self._spellings([*phrase, neighbour])
        is_syllable = _SYLLABLE.fullmatch("".join(own)) and len(neighbours) >= _MANY_USES
        is_piece = is_beside.mean() >= (_SYLLABLE_SHARE if is_syllable else _PIECE_SHARE)
        return neighbour if is_piece and not is_inflected(other) else None

    def _spellings(self, ids: list[int]) -> list[str]:
        return self._tokens.words.take(np.array(ids)).spellings()
