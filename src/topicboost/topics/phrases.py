"""Name topics by their first words, with a phrase in place of a word that mostly occurs in one."""

from collections.abc import Iterable
from os.path import commonprefix

import numpy as np

from topicboost.text.characters import KATAKANA
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import NAME_TERMS
from topicboost.topics.words import TopicWords, is_inflected

_BOUND_SHARE = 0.6  # Of a word's uses in a topic, that must be in one phrase.
_INSEPARABLE = 0.8  # The Dice coefficient above which two pieces of an unspaced script are really one word.
_SHORTEST_STEM, _LONGEST_ENDING = 4, 2  # "file" and "files" are one word to a reader.
Phrase = tuple[int, ...]  # of ids in `Tokens.words`


def topic_names(tokens: Tokens, main_topics: np.ndarray, words: TopicWords, top: np.ndarray) -> list[str]:
    """A name for each topic, from the columns `top` of its words and from the documents that it leads."""
    assert words.naming_keys is not None
    keys, spellings = tokens.words.keys, tokens.words.spellings()
    unspaced = tokens.words.is_unspaced() | (tokens.words.kinds() == KATAKANA)
    is_content = np.isin(keys, words.naming_keys)
    wanted_keys = np.where(top >= 0, words.counter.keys[top], 0)
    uses = np.bincount(tokens.ids, minlength=len(keys))
    phrases: dict[tuple[int, int], Phrase] = {}
    for topic, word, pair, count in _bound_pairs(tokens, main_topics, wanted_keys):
        members = list(pair)
        is_one_word = unspaced[members].all() and 2 * count >= _INSEPARABLE * uses[members].sum()
        has_grammar = any(is_inflected(spellings[member]) for member in pair)
        if is_content[members].all() or (is_one_word and not has_grammar):
            phrases.setdefault((topic, int(keys[word])), pair)

    def term(topic: int, column: int) -> tuple[list[str], str]:
        pair = phrases.get((topic, int(words.counter.keys[column])))
        if pair is None:
            return [words.spellings[column]], ""
        return [spellings[member] for member in pair], "" if unspaced[list(pair)].all() else " "

    return [
        name_of(term(topic, column) for column in columns if column >= 0)
        for topic, columns in enumerate(top.tolist())
    ]


def name_of(terms: Iterable[tuple[list[str], str]]) -> str:
    """The first terms that repeat no earlier word. Each is given as its words and what joins them."""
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
    stem = len(commonprefix([first, second]))  # noqa: RUF071 (these are words, not paths)
    longest = max(len(first), len(second))
    return first == second or (stem >= _SHORTEST_STEM and longest - stem <= _LONGEST_ENDING)


def _bound_pairs(
    tokens: Tokens, main_topics: np.ndarray, wanted_keys: np.ndarray
) -> list[tuple[int, int, Phrase, int]]:
    """(topic, word, pair, count) where one of a topic's wanted words keeps to a pair; the commonest first."""
    n_words = len(tokens.words.keys)
    positions = np.flatnonzero(np.isin(tokens.words.keys, wanted_keys)[tokens.ids])
    documents = np.searchsorted(tokens.bounds, positions, "right") - 1
    own_keys = tokens.words.keys[tokens.ids[positions]]
    in_own_topic = (wanted_keys[main_topics[documents]] == own_keys[:, None]).any(axis=1)
    positions, documents = positions[in_own_topic], documents[in_own_topic]
    subjects, subject_of, uses = np.unique(
        main_topics[documents] * n_words + tokens.ids[positions], return_inverse=True, return_counts=True
    )
    found = []
    for step in (1, -1):
        beside = positions + step
        inside = (beside >= tokens.bounds[documents]) & (beside < tokens.bounds[documents + 1])
        codes = subject_of[inside] * n_words + tokens.ids[beside[inside]]
        pairs, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        lasts = len(codes) - 1 - np.unique(codes[::-1], return_index=True)[1]
        # A phrase is saved in clear, so it must not give a single document away.
        is_shared = documents[inside][firsts] != documents[inside][lasts]
        is_bound = counts >= _BOUND_SHARE * uses[pairs // n_words]
        for code, count in zip(
            *(column[is_shared & is_bound].tolist() for column in (pairs, counts)), strict=True
        ):
            subject, neighbour = divmod(code, n_words)
            topic, word = divmod(int(subjects[subject]), n_words)
            if neighbour != word:
                found.append((topic, word, (word, neighbour)[::step], count))
    return sorted(found, key=lambda bound: -bound[3])
