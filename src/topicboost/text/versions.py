"""All that differs between versions of the tokenizer.

A model names the version that it was trained with. Any change to the tokens or keys of some text needs a
new one, and the old ones never change.
"""

import unicodedata
from typing import NamedTuple

import unicodedata2

from topicboost.text.alphabet import Alphabet
from topicboost.text.characters import VARIANTS
from topicboost.text.cutting import Rules


class Version(NamedTuple):
    """One version of the tokenizer."""

    alphabet: Alphabet
    rules: Rules
    reads_markup: bool


# Apostrophes as people type them, and Turkish İ, whose fold would keep a dot that i lacks.
_TYPED_FOR = {**dict.fromkeys("’‘ʼ´`", "'"), "İ": "i"}
_DECORATIONS = ((0xFE00, 0xFE0F), (0x0640, 0x0640))  # variation selectors, tatweel
_ARABIC_VOWEL_SIGNS = (0x064B, 0x0652)  # Most writers leave them out.
# Case folding is Python's own, so it is kept from the letters that Unicode added after Python 3.11's tables.
_NEWER_LETTERS = (
    *((0x1C89, 0x1C8F), (0xA7CB, 0xA7CF), (0xA7D2, 0xA7D2), (0xA7D4, 0xA7D4), (0xA7DA, 0xA7F1)),
    *((0xAB6C, 0xAB6F), (0x10D40, 0x10D8F), (0x16EA0, 0x16EDF), (0x1DF1F, 0x1DFFF)),
)

VERSIONS = {
    1: Version(
        Alphabet(unicodedata, _TYPED_FOR, _DECORATIONS),
        Rules(
            longest_word=2**62,
            longest_punctuated=0,
            pairs_unspaced=True,
            joins_signs=False,
            moves_tones=False,
        ),
        reads_markup=False,
    ),
    2: Version(
        Alphabet(
            unicodedata2,  # pinned, so that tokens do not depend on the version of Python
            replacements={
                **_TYPED_FOR,
                **dict.fromkeys("“”„‟«»", '"'),
                **dict.fromkeys("‐‑‒–—―−", "-"),
                **{vowel: vowel for vowel in "ำຳ"},  # Thai and Lao AM, which dictionaries hold undecomposed
            },
            ignored=(*_DECORATIONS, _ARABIC_VOWEL_SIGNS),
            punctuation=("P", "Sm"),
            variants=VARIANTS,
            uncased=_NEWER_LETTERS,
            ascii_digits=True,
            ignores_in_ligatures=True,
        ),
        Rules(
            longest_word=64,  # A long Korean word has about 30 jamo, and a German compound 40 letters.
            longest_punctuated=500,
            pairs_unspaced=False,
            joins_signs=True,
            moves_tones=True,
        ),
        reads_markup=True,
    ),
}
LATEST = max(VERSIONS)
