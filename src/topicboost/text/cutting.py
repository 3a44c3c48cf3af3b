"""The kernel that cuts folded characters into tokens. docs/methods/text.md states its rules."""

from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import (
    HAN,
    LETTER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    SPACE,
    SYMBOL,
    UNSPACED,
    code_of,
    kind_of,
)
from topicboost.text.keys import WORD, extend
from topicboost.text.segmentation import segment
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, TITLE_END

_APOSTROPHE, _AT, _HASH, _PLUS, _S = map(ord, "'@#+s")
_A, _E, _O, _U, _Y, _Z = map(ord, "aeouyz")
_INSIDE_ADDRESSES = tuple(map(ord, "._-+"))
_INSIDE_WORDS = tuple(map(ord, "-'._"))
_VIETNAMESE_TONES = (0x0300, 0x0301, 0x0303, 0x0309, 0x0323)
_LONGEST_SIGN = 3  # "..." differs from ".", but one ruled line is like another.


class Rules(NamedTuple):
    """How one version of the tokenizer cuts."""

    longest_word: int  # in folded characters; the rest of a longer word is dropped
    longest_punctuated: int  # in folded characters; in a longer field, punctuation only separates
    pairs_unspaced: bool  # whether Thai, hiragana and the like give overlapping pairs in place of words
    joins_signs: bool  # whether C++, C# and the name@ of a mail address are words
    moves_tones: bool  # whether Vietnamese hòa is read as hoà


@helper
def _run_end(folded: np.ndarray, position: int, limit: int, kinds: int) -> int:
    """Past the characters whose kind has its bit set in `kinds`."""
    while position < limit and kinds >> kind_of(folded[np.uint64(position)]) & 1:
        position += 1
    return position


@helper
def _is_letter(folded: np.ndarray, position: int, limit: int) -> bool:
    return position < limit and kind_of(folded[position]) == LETTER


@helper
def _joins_letters(folded: np.ndarray, position: int, floor: int, limit: int) -> bool:
    """Whether this sign is like that in e-mail or asp.net. As a token, it would keep the halves apart."""
    if position == floor or code_of(folded[position]) not in _INSIDE_WORDS:
        return False
    return kind_of(folded[position - 1]) in (LETTER, MARK) and _is_letter(folded, position + 1, limit)


@helper
def _suffix_end(folded: np.ndarray, start: int, end: int, limit: int, joins_signs: bool) -> int:
    """Past what clings to the word `folded[start:end]`: the 't of "don't", the ++ of C++, the # of C#."""
    sign = code_of(folded[np.uint64(end)]) if end < limit else 0
    if sign == _APOSTROPHE:
        tail = _run_end(folded, end + 1, limit, 1 << LETTER | 1 << MARK) - end - 1
        joined = tail == 2 or (tail == 1 and code_of(folded[end + 1]) != _S)  # A possessive stands apart.
        return end + 1 + tail if joined else end
    if joins_signs and sign in (_PLUS, _HASH) and _A <= code_of(folded[end - 1]) <= _Z:
        after = code_of(folded[end + 1]) if end + 1 < limit else 0
        if sign == after == _PLUS:
            return end + 2
        if end - start == 1 and not _A <= after <= _Z:
            return end + 1
    return end


@helper
def _address_start(folded: np.ndarray, at: int, floor: int) -> int:
    """Where the name before the @ of a mail address starts; `at` itself if there is none."""
    start = at
    for position in range(at - 1, floor - 1, -1):
        if kind_of(folded[position]) == LETTER:
            start = position
        elif kind_of(folded[position]) != MARK and code_of(folded[position]) not in _INSIDE_ADDRESSES:
            break
    return start


@helper
def _move_tone(folded: np.ndarray, end: int) -> None:
    """In a word that ends in oa, oe or uy, put a tone mark on the second vowel."""
    first, mark, second = code_of(folded[end - 3]), code_of(folded[end - 2]), code_of(folded[end - 1])
    if mark in _VIETNAMESE_TONES and ((first == _O and second in (_A, _E)) or (first == _U and second == _Y)):
        folded[end - 2], folded[end - 1] = folded[end - 1], folded[end - 2]


@kernel
def cut(
    folded: np.ndarray,
    part_bounds: np.ndarray,
    width: int,
    rules: Rules,
    table: np.ndarray,
    scores: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's key, start and end; each document's bounds among the tokens; and its marks.

    `table` and `scores` are a lexicon's. With no scores at all, runs of unspaced scripts are left whole.
    """
    n_documents = (len(part_bounds) - 1) // width
    keys = np.empty(len(folded), np.uint64)
    starts, ends = np.empty(len(folded), np.int64), np.empty(len(folded), np.int64)
    best, word_ends = np.empty(len(folded) + 1, np.float64), np.empty(len(folded), np.int64)
    bounds, marks = np.empty(n_documents + 1, np.int64), np.empty((n_documents, 4), np.int32)
    run_kinds = 1 << HAN if rules.pairs_unspaced else 1 << HAN | 1 << UNSPACED | 1 << MARK
    count = bounds[0] = 0
    for part in range(len(part_bounds) - 1):
        document, place = part // width, part % width
        position, limit, part_start = part_bounds[part], part_bounds[part + 1], count
        segmented, reads_punctuation = position, limit - position <= rules.longest_punctuated
        first_break = last_break = 0
        while position < limit:
            kind = kind_of(folded[np.uint64(position)])
            start = position
            position = end = position + 1
            if kind in (SPACE, MARK):
                continue
            if kind == PUNCTUATION:
                if not reads_punctuation or _joins_letters(folded, start, part_bounds[part], limit):
                    continue
                while position < limit and folded[position] == folded[start]:
                    position += 1
                end = min(position, start + _LONGEST_SIGN)
            elif kind == NEWLINE:
                # A paragraph starts after a blank line, or where a line is indented.
                position = _run_end(folded, position, limit, 1 << SPACE | 1 << NEWLINE)
                gap = position - start
                if count > part_start and position < limit and gap >= 2:
                    blank = gap > 2 or kind_of(folded[start + 1]) == NEWLINE
                    last_break = count - bounds[document] if blank else last_break
                    first_break = first_break or last_break
                continue
            elif run_kinds >> kind & 1:
                if start >= segmented:
                    segmented = word_ends[start] = _run_end(folded, start, limit, run_kinds)
                    if len(scores):
                        segment(folded, start, segmented, table, scores, best, word_ends)
                position = end = word_ends[start]
            elif kind == UNSPACED:
                position = end = _run_end(folded, position, limit, 1 << MARK)
                if position < limit and kind_of(folded[position]) == UNSPACED:
                    end = _run_end(folded, position + 1, limit, 1 << MARK)
                elif count and ends[count - 1] == end:
                    continue
            elif kind != SYMBOL or code_of(folded[start]) == _AT:
                if kind == SYMBOL and rules.joins_signs and _is_letter(folded, position, limit):
                    start = _address_start(
                        folded, start, max(part_bounds[part], start - rules.longest_word + 1)
                    )
                    while count > part_start and ends[count - 1] > start:
                        count -= 1
                        start = min(start, starts[count])
                if start == position - 1:
                    letters = LETTER if kind == SYMBOL else kind
                    end = _run_end(folded, position, limit, 1 << letters | 1 << MARK)
                    if end - start >= 3 and kind_of(folded[np.uint64(end - 2)]) == MARK and rules.moves_tones:
                        _move_tone(folded, end)
                    position = _suffix_end(folded, start, end, limit, rules.joins_signs)
                end = start + min(position - start, rules.longest_word)
            key = WORD
            for index in range(start, end):
                key = extend(key, folded[np.uint64(index)])
            keys[np.uint64(count)], starts[np.uint64(count)], ends[np.uint64(count)] = key, start, end
            count += 1
        if place < width - 1:
            marks[document, place] = count - bounds[document]
            continue
        if width == 1:
            marks[document, TITLE_END] = marks[document, SUMMARY_END] = 0
        marks[document, FIRST_PARAGRAPH_END], marks[document, LAST_PARAGRAPH_START] = first_break, last_break
        bounds[document + 1] = count
    return keys[:count], starts[:count], ends[:count], bounds, marks
