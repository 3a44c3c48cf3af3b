"""A folded character: 32 bits that hold its code point, its kind, and one detail.

A mark's detail is its rank in Unicode's canonical order. A letter's is which spelling variant was typed, if
any. Keys are made of code points alone, so variants are one word, which is still shown as it was typed.
"""

from typing import Any

import numpy as np
import unicodedata2

from topicboost.parallel.compile import helper

UNSEEN, SPACE, NEWLINE, LETTER, KATAKANA, MARK, HAN, UNSPACED, SYMBOL, PUNCTUATION, IGNORED, EXPANDS = range(
    12
)
KIND_SHIFT, DETAIL_SHIFT = 21, 25
CODE_MASK = (1 << KIND_SHIFT) - 1
KIND_MASK = 15
_JAMO_BLOCK = 0x11  # U+1100 to U+11FF

VARIANTS = {
    "ё": "е",
    **dict.fromkeys("أإآٱ", "ا"),  # alef with hamza, madda or wasla
    **dict.fromkeys("ىی", "ي"),  # alef maksura and Persian yeh
    "ک": "ك",  # Persian kaf
    "ة": "ه",  # teh marbuta
    "ς": "σ",
}
"""Letters that people type for one another. A variant's detail is its place here, from 1."""

_VARIANT_CODES = np.array([0, *map(ord, VARIANTS)], np.uint32)


@helper
def kind_of(character: np.uint32) -> int:
    """The kind of a folded character."""
    return int(np.int64(character) >> KIND_SHIFT) & KIND_MASK


@helper
def code_of(character: np.uint32) -> int:
    """The code point of a folded character."""
    return int(np.int64(character) & CODE_MASK)


def kinds_of(folded: Any) -> Any:
    """The kind of each folded character."""
    return folded >> KIND_SHIFT & KIND_MASK


def spell(folded: np.ndarray) -> str:
    """Folded characters as the string that a reader expects, with accents and syllables composed."""
    return unicodedata2.normalize("NFC", _decomposed(folded))


def spell_each(folded: np.ndarray, bounds: np.ndarray) -> list[str]:
    """`spell` of each run `folded[bounds[i]:bounds[i + 1]]`, none of which holds a line break."""
    runs = _decomposed(np.insert(folded, bounds[1:], ord("\n"))).split("\n")[:-1]
    # Only marks and Korean jamo compose, and normalising long Chinese texts for nothing is slow.
    composing = np.flatnonzero((kinds_of(folded) == MARK) | ((folded & CODE_MASK) >> 8 == _JAMO_BLOCK))
    for run in np.unique(np.searchsorted(bounds[1:], composing, "right")).tolist():
        runs[run] = unicodedata2.normalize("NFC", runs[run])
    return runs


def _decomposed(folded: np.ndarray) -> str:
    codes, details = folded & CODE_MASK, folded >> DETAIL_SHIFT
    variants = np.flatnonzero((details > 0) & (kinds_of(folded) == LETTER))
    codes[variants] = _VARIANT_CODES[details[variants]]
    return codes.astype("<u4").tobytes().decode("utf-32-le")
