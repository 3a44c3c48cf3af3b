"""One tokenizer for every script.

A word is a run of letters and digits with their marks. Han characters are segmented by the lexicon. Other
unspaced scripts give each two neighbouring characters as a token. `! ? %`, currency signs and emoji stand
alone, `@` starts a word, and everything else separates.
"""

from dataclasses import dataclass, field

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.threads import thread_map
from topicboost.text.characters import (
    CODE_MASK,
    HAN,
    LETTER,
    MARK,
    NEWLINE,
    SPACE,
    SYMBOL,
    UNSPACED,
    fold,
    kind_of,
)
from topicboost.text.documents import Documents
from topicboost.text.keys import WORD, distinct, extend
from topicboost.text.lexicon import Lexicon, segment
from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, Tokens, Words, gather

VERSION = 1  # Saved in every model. Any change to the tokens or keys of some text needs a new one.
_APOSTROPHE, _AT, _S = map(ord, "'@s")


@dataclass(frozen=True)
class Tokenizer:
    lexicon: Lexicon = field(default_factory=lambda: Lexicon({}))

    @classmethod
    def learn(cls, documents: Documents) -> "Tokenizer":
        return cls(Lexicon.learn(documents.parts))

    def tokenize(self, documents: Documents) -> Tokens:
        return Tokens.join(thread_map(self.tokenize_batch, documents.batches()))

    def tokenize_batch(self, documents: Documents) -> Tokens:
        folded, part_bounds = fold(documents.parts)
        keys, starts, ends, bounds, marks = _cut(folded, part_bounds, documents.width, *self.lexicon.arrays)
        ids, firsts, _ = distinct(keys, 256 + len(keys) // 4)
        return Tokens(ids, bounds, marks, Words(keys[firsts], *gather(folded, starts[firsts], ends[firsts])))

    def spans(self, text: str) -> np.ndarray:
        """Where each token of `text` starts and ends in it, as (tokens, 2)."""
        folded, origins = fold(list(text))
        _, starts, ends, _, _ = _cut(folded, origins[[0, -1]], 1, *self.lexicon.arrays)
        return np.column_stack(
            [np.searchsorted(origins, starts, "right") - 1, np.searchsorted(origins, ends)]
        )


@helper
def _run_end(folded: np.ndarray, position: int, limit: int, kind: int, other: int) -> int:
    while position < limit and (
        kind_of(folded[np.uint64(position)]) == kind or kind_of(folded[np.uint64(position)]) == other
    ):
        position += 1
    return position


@helper
def _contraction_end(folded: np.ndarray, end: int, limit: int) -> int:
    """Past an apostrophe and one or two letters, as in "don't"; but a possessive leaves its noun alone."""
    if end == limit or folded[np.uint64(end)] & CODE_MASK != _APOSTROPHE:
        return end
    tail = _run_end(folded, end + 1, limit, LETTER, MARK) - end - 1
    joined = tail == 2 or (tail == 1 and folded[end + 1] & CODE_MASK != _S)
    return end + 1 + tail if joined else end


@kernel
def _cut(
    folded: np.ndarray, part_bounds: np.ndarray, width: int, table: np.ndarray, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's key, start and end; each document's bounds among the tokens; and its marks."""
    n_documents = (len(part_bounds) - 1) // width
    keys = np.empty(len(folded), np.uint64)
    starts, ends = np.empty(len(folded), np.int64), np.empty(len(folded), np.int64)
    best, word_ends = np.empty(len(folded) + 1, np.float64), np.empty(len(folded), np.int64)
    bounds, marks = np.empty(n_documents + 1, np.int64), np.empty((n_documents, 4), np.int32)
    count = bounds[0] = 0
    for part in range(len(part_bounds) - 1):
        document, place = part // width, part % width
        position, limit, part_start = part_bounds[part], part_bounds[part + 1], count
        segmented = position
        first_break = last_break = 0
        while position < limit:
            kind = kind_of(folded[np.uint64(position)])
            start = position
            position = end = position + 1
            if kind in (SPACE, MARK):
                continue
            if kind == NEWLINE:
                # A paragraph starts after a blank line, or where a line is indented.
                position = _run_end(folded, position, limit, SPACE, NEWLINE)
                gap = position - start
                if count > part_start and position < limit and gap >= 2:
                    blank = gap > 2 or kind_of(folded[start + 1]) == NEWLINE
                    last_break = count - bounds[document] if blank else last_break
                    first_break = first_break or last_break
                continue
            if kind == HAN:
                if start >= segmented:
                    segmented = _run_end(folded, start, limit, HAN, HAN)
                    segment(folded, start, segmented, table, scores, best, word_ends)
                position = end = word_ends[start]
            elif kind == UNSPACED:
                position = end = _run_end(folded, position, limit, MARK, MARK)
                if position < limit and kind_of(folded[position]) == UNSPACED:
                    end = _run_end(folded, position + 1, limit, MARK, MARK)
                elif count and ends[count - 1] == end:
                    continue
            elif kind != SYMBOL or folded[start] & CODE_MASK == _AT:
                end = _run_end(folded, position, limit, LETTER if kind == SYMBOL else kind, MARK)
                position = end = _contraction_end(folded, end, limit)
            key = WORD
            for index in range(start, end):
                key = extend(key, folded[np.uint64(index)])
            keys[np.uint64(count)], starts[np.uint64(count)], ends[np.uint64(count)] = key, start, end
            count += 1
        if place < width - 1:
            marks[document, place] = count - bounds[document]
            continue
        if width == 1:
            marks[document, 0] = marks[document, 1] = 0
        marks[document, FIRST_PARAGRAPH_END], marks[document, LAST_PARAGRAPH_START] = first_break, last_break
        bounds[document + 1] = count
    return keys[:count], starts[:count], ends[:count], bounds, marks
