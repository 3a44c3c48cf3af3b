"""Words that never name a topic. They are kept out of topics only, never out of a classifier's words.

They come from Stopwords ISO's lists for the languages found in the documents. Its English list holds too many
content words ("bill", "order", "computer"), so it only serves to recognise English.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import stopwordsiso

from topicboost.text.documents import Documents
from topicboost.text.tally import as_matrix
from topicboost.text.tokenizer import cut_runs
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import WordCounter
from topicboost.topics.word_lists import CONTENT_WORDS, FUNCTION_WORDS

__all__ = ["FUNCTION_WORDS", "function_word_keys", "keys_of", "languages_of"]

_SAMPLED_DOCUMENTS, _SAMPLED_TOKENS = 1_000, 100_000  # Enough to notice a language of 3% of the documents.
_LEAST_SHARE = 0.03  # Of the documents. Fewer than this can match a language by accident.
_LEAST_MATCHES = 2  # The different listed words by which a document shows its language.


def function_word_keys(tokens: Tokens) -> np.ndarray:
    """The keys of the function words of the documents' languages."""
    listed = [_listed()[language] for language in languages_of(tokens) if language != "en"]
    own, content = _corrections()
    return np.setdiff1d(np.concatenate([own, *listed]), content)


def languages_of(tokens: Tokens) -> list[str]:
    """The ISO 639-1 codes of the documents' languages, commonest first."""
    stride = max(tokens.n_documents // _SAMPLED_DOCUMENTS, len(tokens.ids) // _SAMPLED_TOKENS, 1)
    sample = tokens.take(np.argsort(tokens.fingerprints(), kind="stable")[::stride])
    codes, (counter, in_list) = list(_listed()), _table()
    matches = (as_matrix([counter.cells(sample)], len(in_list)) > 0) @ in_list
    matches = matches[matches.max(axis=1) >= _LEAST_MATCHES]
    best = matches == matches.max(axis=1, keepdims=True)
    # Languages share words, so each next one must explain documents that those before it do not.
    found = []
    while len(best) and (votes := best.sum(axis=0)).max() >= _LEAST_SHARE * sample.n_documents:
        found.append(codes[votes.argmax()])
        best = best[~best[:, votes.argmax()]]
    return found


def keys_of(words: Iterable[str]) -> np.ndarray:
    """The keys of those `words` that are one token, folded as a document's are."""
    tokens = cut_runs(Documents(sorted(words)))
    ids = tokens.ids[tokens.bounds[:-1][np.diff(tokens.bounds) == 1]]
    is_word = np.array([spelling[0].isalpha() for spelling in tokens.words.spellings()])
    return np.unique(tokens.words.keys[ids[is_word[ids]]])


@cache
def _listed() -> dict[str, np.ndarray]:
    return {code: keys_of(stopwordsiso.stopwords(code)) for code in sorted(stopwordsiso.langs())}


@cache
def _table() -> tuple[WordCounter, np.ndarray]:
    """Every listed word, and the (words, languages) matrix with a 1 where a language lists it."""
    keys = np.unique(np.concatenate(list(_listed().values())))
    in_list = np.zeros((len(keys), len(_listed())), np.float32)
    for column, own in enumerate(_listed().values()):
        in_list[np.searchsorted(keys, own), column] = 1
    return WordCounter(keys), in_list


@cache
def _corrections() -> tuple[np.ndarray, np.ndarray]:
    return keys_of(FUNCTION_WORDS), keys_of(CONTENT_WORDS)
