"""Unicode normalisation and case folding at the speed of a table look-up.

Text is brought to its case-folded compatibility decomposition (NFKD), which unlike the composed form can
be made one character at a time. The table is filled from `unicodedata` as characters are first met.
A folded character is 32 bits: its code point, its kind, and its rank among combining marks.
"""

import threading
import unicodedata

import numpy as np

from topicboost.parallel.compile import helper, kernel

UNSEEN, SPACE, NEWLINE, LETTER, KATAKANA, MARK, HAN, UNSPACED, SYMBOL, IGNORED, EXPANDS = range(11)

HAN_RANGES = ((0x3005, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF))
_KIND_RANGES = (
    (HAN, HAN_RANGES),
    (KATAKANA, ((0x30A0, 0x30FF), (0x31F0, 0x31FF))),
    # Thai and Lao, Myanmar, Khmer, hiragana
    (UNSPACED, ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x309F))),
)
# Apostrophes as people type them, and Turkish İ, whose fold would keep a dot that i lacks.
_TYPED_FOR = {**dict.fromkeys("’‘ʼ´`", "'"), "İ": "i"}
_KIND_SHIFT, _RANK_SHIFT = 21, 25
CODE_MASK = (1 << _KIND_SHIFT) - 1
_LONGEST_EXPANSION = 18  # U+FDFA
_LONGEST_MARK_RUN = 30  # Unicode's stream-safe limit

_table = np.zeros(0x110000, np.uint32)
_expansions = np.zeros(1 << 17, np.uint32)  # zero-ended runs; element 0 is how much is in use
_filling = threading.Lock()


def _kind(character: str) -> int:
    category, code = unicodedata.category(character), ord(character)
    if character in "\n\x0c\x85\u2028\u2029":
        return NEWLINE
    if character in "\u200b\ufffd":  # zero-width space, lost bytes
        return SPACE
    if category == "Cf" or 0xFE00 <= code <= 0xFE0F or code == 0x0640:  # also variation selectors, tatweel
        return IGNORED
    if category[0] == "M":
        return MARK
    if category[0] in "LN":
        kinds = (kind for kind, ranges in _KIND_RANGES if any(low <= code <= high for low, high in ranges))
        return next(kinds, LETTER)
    return SYMBOL if character in "!?%@" or category in ("Sc", "So") else SPACE


def _pack(character: str) -> int:
    order = unicodedata.combining(character)
    rank = order if order < 40 else order // 2
    return ord(character) | _kind(character) << _KIND_SHIFT | rank << _RANK_SHIFT


def _learn(codes: np.ndarray) -> None:
    with _filling:
        for code in np.unique(codes[_table[codes] == UNSEEN]).tolist():
            folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
            if chr(code) in _TYPED_FOR:
                folded = _TYPED_FOR[chr(code)]
            elif unicodedata.category(chr(code)) == "So" and folded.isascii():  # ™ is no part of a word
                folded = f" {folded} "
            packed = [_pack(character) for character in folded]
            if len(packed) == 1:
                _table[code] = packed[0]
                continue
            start = int(_expansions[0]) + 1
            _expansions[start : start + len(packed)] = packed
            _expansions[0] = start + len(packed)
            _table[code] = start | EXPANDS << _KIND_SHIFT


@helper
def kind_of(character: np.uint32) -> int:
    return int(np.int64(character) >> _KIND_SHIFT) & 15


@helper
def _append(folded: np.ndarray, size: int, floor: int, character: np.uint32) -> None:
    """Put `character` at `size`, or before marks of a higher rank, as canonical ordering asks."""
    rank = character >> _RANK_SHIFT
    floor = max(floor, size - _LONGEST_MARK_RUN)
    while rank and size > floor and folded[size - 1] >> _RANK_SHIFT > rank:
        folded[size] = folded[size - 1]
        size -= 1
    folded[size] = character


@kernel
def _fold(
    codes: np.ndarray,
    lengths: np.ndarray,
    table: np.ndarray,
    expansions: np.ndarray,
    folded: np.ndarray,
    bounds: np.ndarray,
) -> bool:
    """Fill `folded` and `bounds`. False if a character is not in the table yet or `folded` is too short."""
    size = start = bounds[0] = 0
    for part in range(len(lengths)):
        for position in range(start, start + lengths[part]):
            character = table[codes[np.uint64(position)]]
            kind = kind_of(character)
            if kind != UNSEEN and kind < IGNORED and not character >> _RANK_SHIFT:
                folded[np.uint64(size)] = character
                size += 1
            elif kind == UNSEEN or size + _LONGEST_EXPANSION + len(codes) - position > len(folded):
                return False
            elif kind == EXPANDS:
                index = np.int64(character) & CODE_MASK
                while expansions[index]:
                    _append(folded, size, bounds[part], expansions[index])
                    size += 1
                    index += 1
            elif kind != IGNORED:
                _append(folded, size, bounds[part], character)
                size += 1
        start += lengths[part]
        bounds[part + 1] = size
    return True


def fold(parts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The folded characters of all `parts` end to end, and where each part starts and ends among them."""
    codes = np.frombuffer("".join(parts).encode("utf-32-le", "surrogatepass"), np.uint32)
    lengths = np.fromiter(map(len, parts), np.int64, len(parts))
    bounds = np.empty(len(parts) + 1, np.int64)
    room = len(codes) + len(codes) // 4 + 2 * _LONGEST_EXPANSION
    while not _fold(codes, lengths, _table, _expansions, folded := np.empty(room, np.uint32), bounds):
        _learn(codes)
        room *= 3
    return folded[: bounds[-1]], bounds


def spell(folded: np.ndarray) -> str:
    """Folded characters as the string that a reader expects, with accents and syllables composed."""
    return unicodedata.normalize("NFC", (folded & CODE_MASK).astype("<u4").tobytes().decode("utf-32-le"))
