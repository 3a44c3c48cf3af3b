"""The words of a training set in scripts that have no spaces: Chinese, Japanese, Thai, Lao, Khmer, Myanmar.

A dictionary (rjieba's for Chinese, ICU's for the others) finds the words once, in a sample of the training
text. They then travel in the model, and every text is cut into its most probable sequence of them. So
prediction needs no dictionary beside the model, and cannot drift when one changes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from topicboost.text.characters import CODE_MASK, HAN, UNSPACED, kinds_of
from topicboost.text.segmentation import LONGEST_WORD, word_scores
from topicboost.text.tokens import Tokens
from topicboost.text.versions import LATEST, VERSIONS

MOST_WORDS = 60_000
LEAST_DOCUMENTS = 2  # The words are saved in clear, and one that a single document holds may be a name.
_SAMPLE_CHARACTERS = 2_000_000
_EXCERPT_CHARACTERS = 20_000  # so that no one document fills the sample
_NOT_CHINESE = "[\u0e00-\u17ff\u3040-\u309f]"  # the scripts of South-East Asia, and hiragana
_FIRST_KANA = "\u3040"
# ICU cuts a suffix of one kanji from its noun, as in |請求|書| (invoice), where readers see one word.
_NOUN_AND_SUFFIX = r"\|([^\x00-\u30ff]{2,})\|([^\x00-\u30ff])(?=\|)"


class SampledRuns(NamedTuple):
    """The unspaced runs of one document, with spaces between them."""

    fingerprint: int  # which decides whether it is sampled, so that the order of documents does not
    text: str


class Lexicon:
    """Words, commonest first, with how many documents held each."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MOST_WORDS])

    @classmethod
    def learn(cls, sample: Sequence[SampledRuns]) -> "Lexicon":
        """The words that the dictionaries find in enough documents of `sample`."""
        counts = Counter(chain.from_iterable(_dictionary_words([excerpt.text for excerpt in sample])))
        words = [word for word, count in counts.items() if count >= LEAST_DOCUMENTS]
        return cls({word: counts[word] for word, usable in zip(words, _usable(words), strict=True) if usable})

    @classmethod
    def checked(cls, counts: Mapping[str, int]) -> "Lexicon":
        """A lexicon from a file, which raises ValueError unless each word has a possible length."""
        lexicon = cls(counts)
        lengths = np.diff(lexicon._folded[1]) if counts else np.ones(1)
        if lengths.min() < 1 or lengths.max() > LONGEST_WORD:
            raise ValueError("its lexicon holds something other than words")
        return lexicon

    @cached_property
    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """The table and scores that segmentation reads."""
        return word_scores(*self._folded, list(self.counts.values()))

    @cached_property
    def _folded(self) -> tuple[np.ndarray, np.ndarray]:
        return VERSIONS[LATEST].alphabet.fold(list(self.counts))

    def __getstate__(self) -> dict[str, dict[str, int]]:
        return {"counts": self.counts}


def sample_runs(tokens: Tokens) -> list[SampledRuns]:
    """A sample to learn a lexicon from, out of tokens whose unspaced runs are still whole."""
    is_run = tokens.words.is_unspaced()
    if not is_run.any():
        return []
    runs = tokens.without(~is_run[tokens.ids])
    offsets = np.append(0, np.cumsum(np.diff(runs.words.bounds)[runs.ids]))
    sizes = np.diff(offsets[runs.bounds]).clip(max=_EXCERPT_CHARACTERS)
    fingerprints = runs.fingerprints()
    order = np.argsort(fingerprints, kind="stable")
    order = order[sizes[order] > 0]
    chosen = order[np.cumsum(sizes[order]) <= _SAMPLE_CHARACTERS]
    texts = (text[:_EXCERPT_CHARACTERS] for text in runs.take(chosen).spellings())
    return merge_samples(list(map(SampledRuns, fingerprints[chosen].tolist(), texts)))


def merge_samples(*samples: Sequence[SampledRuns]) -> list[SampledRuns]:
    """One sample, no larger than each may be, of the documents behind all `samples`."""
    excerpts = sorted(chain.from_iterable(samples))
    sizes = np.cumsum([len(excerpt.text) for excerpt in excerpts])
    return excerpts[: np.searchsorted(sizes, _SAMPLE_CHARACTERS, "right")]


def _dictionary_words(texts: list[str]) -> Iterable[set[str]]:
    """The words of each text. Han characters alone are Chinese, unless most of the texts are Japanese."""
    search = re.compile(_NOT_CHINESE).search
    scripts = [found[0] if (found := search(text)) else "" for text in texts]
    mostly_japanese = 2 * sum(script >= _FIRST_KANA for script in scripts) > len(texts)
    for text, script in zip(texts, scripts, strict=True):
        japanese = script >= _FIRST_KANA or mostly_japanese
        yield _icu_words(text, japanese) if script or japanese else _chinese_words(text)


def _chinese_words(text: str) -> set[str]:
    import rjieba  # Loading its dictionary is slow, and only Chinese needs it.

    return set(rjieba.cut(text, hmm=False))


def _icu_words(text: str, japanese: bool) -> set[str]:
    from icu4py.breakers import WordBreaker  # A large library, which prediction never needs.

    words = list(WordBreaker(text, ""))
    compounds = re.findall(_NOUN_AND_SUFFIX, f"|{'|'.join(words)}|") if japanese else ()
    return {*words, *map("".join, compounds)}


def _usable(words: list[str]) -> np.ndarray:
    """Whether segmentation can use each of the words."""
    if not words:
        return np.empty(0, bool)
    folded, bounds = VERSIONS[LATEST].alphabet.fold(words)
    firsts, lengths = folded[bounds[:-1]], np.diff(bounds)
    # A lone Thai letter is what is left of a word that ICU does not know.
    is_fragment = (lengths == 1) & (firsts & CODE_MASK < ord(_FIRST_KANA)) & (kinds_of(firsts) == UNSPACED)
    return np.isin(kinds_of(firsts), (HAN, UNSPACED)) & (lengths <= LONGEST_WORD) & ~is_fragment
