"""Turn the names, keywords and descriptions of categories into labelled examples."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from topicboost.corpus.corpus import Corpus
from topicboost.errors import SettingError
from topicboost.tables import label_matcher
from topicboost.text.documents import Label

Categories = dict[Label, list[str]]
"""Each category's name, with its keywords or description."""

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|[\s_./:>|-]+")
# Three letters, or two characters of a script with larger signs. Codes such as C04 and B2 have neither.
_WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\ud7ff]{2}")


def as_categories(given: Any) -> Categories:
    """A list of names, or a mapping from each name to None, a description or a list of keywords."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise SettingError(
            f"categories must be a list of names, or a dict from names to keywords, not {given!r}. "
            "topicboost.tables.read_categories reads one from a file."
        )
    pairs = given.items() if isinstance(given, Mapping) else ((name, None) for name in given)
    categories: Categories = {}
    for name, keywords in pairs:
        if not isinstance(name, str | int | float) or not str(name).strip():
            raise SettingError(f"A category's name must be a string or a number, not {name!r}.")
        listed = (
            list(keywords) if isinstance(keywords, Iterable) and not isinstance(keywords, str) else [keywords]
        )
        if not all(isinstance(keyword, str | None) for keyword in listed):
            raise SettingError(f"The keywords of {name!r} must be strings, not {keywords!r}.")
        categories[name] = [keyword for keyword in listed if keyword and keyword.strip()]
    return categories


def with_examples(corpus: Corpus, categories: Categories) -> Corpus:
    """The corpus with an example for each category's name, and one for each of its keywords.

    An encoder knows what words mean, so with one, the names of the corpus's own labels count too.
    """
    label_of = label_matcher(corpus.label_counts)
    texts: dict[Label, list[str]] = {}
    if corpus.encoder is not None:
        texts = {label: [_in_words(label)] for label in corpus.label_counts if _is_words(label)}
    for name, keywords in categories.items():
        label = label_of(name) if isinstance(name, str) else name
        own_name = [_in_words(name)] if isinstance(name, str) else []
        texts[label] = [text for text in dict.fromkeys([*own_name, *keywords]) if text]
        if not texts[label] and label not in corpus.label_counts:
            raise SettingError(
                f"The category {name!r} has no words to go by. Give it keywords, or label rows."
            )
    examples = [(text, (label,)) for label, own in texts.items() for text in own]
    return corpus.with_examples(*map(list, zip(*examples, strict=True))) if examples else corpus


def _in_words(name: Label) -> str:
    """A name such as card_lost or CardLost as a person would write it."""
    return _WORD_BOUNDARY.sub(" ", str(name)).strip()


def _is_words(label: Label) -> bool:
    return isinstance(label, str) and _WORD.search(label) is not None
