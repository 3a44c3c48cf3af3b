"""Unicode normalisation and case folding at the speed of a table look-up.

Text is brought to its case-folded compatibility decomposition (NFKD), which unlike the composed form can
be made one character at a time. The table is filled as characters are first met.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import (
    DETAIL_SHIFT,
    EXPANDS,
    HAN,
    IGNORED,
    KATAKANA,
    KIND_SHIFT,
    LETTER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    SPACE,
    SYMBOL,
    UNSEEN,
    UNSPACED,
    code_of,
    kind_of,
    kinds_of,
)

Ranges = tuple[tuple[int, int], ...]
_SCRIPTS: dict[int, Ranges] = {
    HAN: ((0x3005, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF)),
    KATAKANA: ((0x30A0, 0x30FF), (0x31F0, 0x31FF)),
    # Thai and Lao, Myanmar, Khmer, hiragana
    UNSPACED: ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x309F)),
}
_CODE_POINTS = 0x110000
_ALL_EXPANSIONS = 1 << 17  # Room for every character that folds to several; Hangul takes a third of it.
_LONGEST_EXPANSION = 18  # U+FDFA
_LONGEST_MARK_RUN = 30  # Unicode's stream-safe limit


@dataclass(frozen=True, eq=False)
class Alphabet:
    """How one version of the tokenizer reads characters."""

    unicode: ModuleType  # `unicodedata`, or a module like it
    replacements: Mapping[str, str]  # in place of normalisation and case folding
    ignored: Ranges  # beside format characters
    punctuation: tuple[str, ...] = ()  # the general categories, or their first letters, that are not spaces
    variants: Mapping[str, str] = field(default_factory=dict)
    uncased: Ranges = ()  # never case-folded
    ascii_digits: bool = False  # whether the digits of every script become 0 to 9
    ignores_in_ligatures: bool = False  # whether ignored characters also drop out of what decomposes
    _table: np.ndarray = field(default_factory=lambda: np.zeros(_CODE_POINTS, np.uint32))
    # Runs of folded characters, each ended by a zero. Element 0 is how much is in use.
    _expansions: np.ndarray = field(default_factory=lambda: np.zeros(_ALL_EXPANSIONS, np.uint32))
    _filling: threading.Lock = field(default_factory=threading.Lock)

    def fold(self, parts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The folded characters of all `parts` end to end, and where each part starts and ends among them."""
        return self._fold("".join(parts), np.fromiter(map(len, parts), np.int64, len(parts)), False)

    def fold_with_origins(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """The folded characters of `text`, and how many of them come before each of its own, and in all."""
        return self._fold(text, np.ones(len(text), np.int64), True)

    def _fold(self, text: str, lengths: np.ndarray, continuous: bool) -> tuple[np.ndarray, np.ndarray]:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        tables = self._table, self._expansions, self._compositions
        bounds = np.empty(len(lengths) + 1, np.int64)
        room = len(codes) + len(codes) // 4 + 2 * _LONGEST_EXPANSION
        while not _fold(codes, lengths, continuous, *tables, folded := np.empty(room, np.uint32), bounds):
            self._learn(codes)
            room *= 3
        return folded[: bounds[-1]], bounds

    @cached_property
    def _compositions(self) -> np.ndarray:
        """A row of (letter, mark, folded character) for each variant that decomposes."""
        pairs = {variant: self.unicode.normalize("NFD", variant) for variant in self.variants}
        rows = [[*map(ord, pair), self._pack(variant)] for variant, pair in pairs.items() if len(pair) == 2]
        return np.array(rows, np.uint32).reshape(-1, 3)

    def _learn(self, codes: np.ndarray) -> None:
        with self._filling:
            for code in np.unique(codes[self._table[codes] == UNSEEN]).tolist():
                packed = [self._pack(character) for character in self._normalised(chr(code))]
                if self.ignores_in_ligatures:
                    packed = [character for character in packed if kinds_of(character) != IGNORED]
                if len(packed) == 1:
                    self._table[code] = packed[0]
                    continue
                start = int(self._expansions[0]) + 1
                self._expansions[start : start + len(packed)] = packed
                self._expansions[0] = start + len(packed)
                self._table[code] = start | EXPANDS << KIND_SHIFT

    def _normalised(self, character: str) -> str:
        if character in self.replacements:
            return self.replacements[character]
        if character in self.variants:
            return character
        category = self.unicode.category(character)
        if category == "Nd" and self.ascii_digits:
            return str(self.unicode.decimal(character))
        folded = self.unicode.normalize("NFKD", character)
        if category != "Cn" and not _within(character, self.uncased):
            folded = self.unicode.normalize("NFKD", folded.casefold())
        return f" {folded} " if category == "So" and folded.isascii() else folded  # ™ is no part of a word

    def _pack(self, character: str) -> int:
        if character in self.variants:
            number = list(self.variants).index(character) + 1
            return ord(self.variants[character]) | LETTER << KIND_SHIFT | number << DETAIL_SHIFT
        order = self.unicode.combining(character)
        rank = order if order < 40 else order // 2  # Seven bits; no two classes in use meet.
        return ord(character) | self._kind(character) << KIND_SHIFT | rank << DETAIL_SHIFT

    def _kind(self, character: str) -> int:
        category = self.unicode.category(character)
        if character in "\n\x0c\x85\u2028\u2029":
            return NEWLINE
        if character in "\u200b\ufffd":  # zero-width space, lost bytes
            return SPACE
        if category == "Cf" or _within(character, self.ignored):
            return IGNORED
        if category[0] == "M":
            return MARK
        if category[0] in "LN":
            return next((kind for kind, ranges in _SCRIPTS.items() if _within(character, ranges)), LETTER)
        if character in "!?%@" or category in ("Sc", "So"):
            return SYMBOL
        return PUNCTUATION if category.startswith(self.punctuation) else SPACE


def _within(character: str, ranges: Ranges) -> bool:
    code = ord(character)
    return any(low <= code <= high for low, high in ranges)


@helper
def _rank(character: np.uint32) -> int:
    return int(np.int64(character) >> DETAIL_SHIFT) if kind_of(character) == MARK else 0


@helper
def _append(folded: np.ndarray, size: int, floor: int, character: np.uint32, compositions: np.ndarray) -> int:
    """Add `character` to the part `folded[floor:size]`, in canonical order. Returns the new size."""
    rank = _rank(character)
    if rank and size > floor:
        for row in range(len(compositions)):
            if compositions[row, 1] == code_of(character) and compositions[row, 0] == code_of(
                folded[size - 1]
            ):
                folded[size - 1] = compositions[row, 2]
                return size
    place, floor = size, max(floor, size - _LONGEST_MARK_RUN)
    while rank and place > floor and _rank(folded[place - 1]) > rank:
        folded[place] = folded[place - 1]
        place -= 1
    folded[place] = character
    return size + 1


@kernel
def _fold(
    codes: np.ndarray,
    lengths: np.ndarray,
    continuous: bool,
    table: np.ndarray,
    expansions: np.ndarray,
    compositions: np.ndarray,
    folded: np.ndarray,
    bounds: np.ndarray,
) -> bool:
    """Fill `folded` and `bounds`. False if a character is not in the table yet or `folded` is too short.

    If the parts are `continuous`, a mark may belong to the letter of an earlier part.
    """
    size = start = bounds[0] = 0
    for part in range(len(lengths)):
        floor = 0 if continuous else size
        for position in range(start, start + lengths[part]):
            character = table[codes[np.uint64(position)]]
            kind = kind_of(character)
            if kind != UNSEEN and kind < IGNORED and not character >> DETAIL_SHIFT:
                folded[np.uint64(size)] = character
                size += 1
            elif kind == UNSEEN or size + _LONGEST_EXPANSION + len(codes) - position > len(folded):
                return False
            elif kind == EXPANDS:
                index = code_of(character)
                while expansions[index]:
                    size = _append(folded, size, floor, expansions[index], compositions)
                    index += 1
            elif kind != IGNORED:
                size = _append(folded, size, floor, character, compositions)
        start += lengths[part]
        bounds[part + 1] = size
    return True
