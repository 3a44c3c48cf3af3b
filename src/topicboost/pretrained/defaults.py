"""The two default encoders, and how `auto` chooses between them."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Default(NamedTuple):
    """An encoder at one commit of its repository, and the digest that it must have."""

    name: str
    revision: str
    digest: str


ENGLISH = Default(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "206793ae1a79a2352a5bd15303d3c01122e4952ddacf6867611c02dce2f338e5",
)
MULTILINGUAL = Default(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "ab4cc6c1bd671d9b7c4ff8581d89429eb92b4c7b939c8d36d00203528c9592ab",
)
DEFAULTS = (ENGLISH, MULTILINGUAL)

# Common words of English alone, and of the other large languages that are written in Latin letters.
_ENGLISH_WORDS = frozenset(
    """the and of to it you that with for this has what how not my have from are be on at can why when
    please would should does did been were they your after about which but by or""".split()  # noqa: SIM905
)
_OTHER_WORDS = frozenset(
    """de la el que los las una por para con del mi es não nao uma meu um em le les des est pas une je et du
    der die das und ist nicht ich ein eine zu il che di non sono het een ik niet van och att jag inte og ikke
    jeg ei ja nie się jest na bir ve bu yang dan saya tidak ang ng ya""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+")
_READ_CHARACTERS = 300  # Enough to tell a text's language.
_MOST_OTHER = 0.05  # The English encoder cannot read other languages, so a small share of them decides.
_LEAST_ENGLISH = 0.25  # Titles and queries often have no common word.


def default_for(texts: Iterable[str]) -> Default:
    """The English encoder if the texts are clearly English. The multilingual one reads English too."""
    languages = Counter(_language(text) for text in texts if text.strip())
    enough_english = languages["English"] >= _LEAST_ENGLISH * languages.total()
    few_others = languages["other"] <= _MOST_OTHER * languages.total()
    return ENGLISH if enough_english and few_others else MULTILINGUAL


def _language(text: str) -> str | None:
    """The text's language, as "English" or "other"; None if it gives no sign."""
    words = _WORD.findall(text[:_READ_CHARACTERS].lower())
    english = sum(word in _ENGLISH_WORDS for word in words)
    other = sum(word in _OTHER_WORDS or not word.isascii() for word in words)
    if english == other:
        return None
    return "English" if english > other else "other"
