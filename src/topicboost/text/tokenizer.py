"""One tokenizer for every script. docs/methods/text.md states its rules."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from unicodedata2 import combining

from topicboost.parallel.threads import thread_map
from topicboost.text.cutting import cut
from topicboost.text.documents import BATCH_CHARACTERS, Documents
from topicboost.text.identifiers import masked
from topicboost.text.keys import distinct, empty_table, table_of
from topicboost.text.lexicon import Lexicon, sample_runs
from topicboost.text.markup import ENTITY_FILLER, blank_markup
from topicboost.text.ragged import gather
from topicboost.text.tokens import Tokens
from topicboost.text.versions import LATEST, VERSIONS
from topicboost.text.words import Words

_WORD_BYTES, _KEY_BYTES = 12, 8  # what a word of the lexicon and an identifier take in a file
_NO_LEXICON = empty_table(0), np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Tokenizer:
    """Cuts texts into tokens as one of `VERSIONS` does, with the words of `lexicon` in unspaced scripts."""

    lexicon: Lexicon = field(default_factory=lambda: Lexicon({}))
    version: int = LATEST
    identifiers: np.ndarray | None = None  # the keys of those that are not masked; None masks none
    _identifier_table: np.ndarray | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.identifiers is not None:  # Raises ValueError for a file that repeats a key.
            object.__setattr__(self, "_identifier_table", table_of(self.identifiers))

    @classmethod
    def learn(cls, documents: Documents) -> "Tokenizer":
        """A tokenizer whose lexicon comes from `documents`."""
        return cls.from_runs(cut_runs(documents))

    @classmethod
    def from_runs(cls, runs: Tokens) -> "Tokenizer":
        """`learn` from the result of `cut_runs`."""
        return cls(Lexicon.learn(sample_runs(runs)))

    def tokenize(self, documents: Documents) -> Tokens:
        """The tokens of `documents`, a batch on each thread."""

        def tokenize_batch(batch: Documents) -> Tokens:
            return self.mask(_tokenize(batch, self.version, self.lexicon.arrays))

        return Tokens.join(thread_map(tokenize_batch, documents.batches()))

    def segment(self, runs: Tokens) -> Tokens:
        """The result of `cut_runs` with its runs cut into words. With `mask`, it equals `tokenize`."""
        unspaced = np.flatnonzero(runs.words.is_unspaced())
        if not len(unspaced):
            return runs

        def words_of(batch: np.ndarray) -> Tokens:
            _, letters, bounds = runs.words.take(batch)
            return _tokens(letters, bounds, 1, self.version, self.lexicon.arrays)

        batches = np.array_split(unspaced, len(runs.words.letters) // BATCH_CHARACTERS + 1)
        return runs.substituted(unspaced, Tokens.join(thread_map(words_of, batches)))

    def mask(self, tokens: Tokens) -> Tokens:
        """`tokens` with the mask in place of each rare identifier."""
        return tokens if self._identifier_table is None else masked(tokens, self._identifier_table)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.lexicon, self.version, self.identifiers)

    def shrunk(self, max_bytes: float) -> "Tokenizer":
        """With only as many of its commonest words, and then identifiers, as take about `max_bytes`."""
        words = list(self.lexicon.counts.items())[: int(max_bytes // _WORD_BYTES)]
        room = int(max_bytes - _WORD_BYTES * len(words)) // _KEY_BYTES
        identifiers = None if self.identifiers is None else self.identifiers[:room]
        return replace(self, lexicon=Lexicon(dict(words)), identifiers=identifiers)

    def spans(self, text: str) -> np.ndarray:
        """Where each token of `text` starts and ends in it, as (tokens, 2)."""
        alphabet, rules, reads_markup = VERSIONS[self.version]
        text = blank_markup(text) if reads_markup else text
        folded, origins = alphabet.fold_with_origins(text)
        _, starts, ends, _, _ = cut(folded, origins[[0, -1]], 1, rules, *self.lexicon.arrays)
        starts, ends = np.searchsorted(origins, starts, "right") - 1, np.searchsorted(origins, ends)
        # A token takes in what follows it and left no folded character: a vowel sign, the rest of an entity.
        vanished = np.flatnonzero(np.diff(origins) == 0).tolist()
        clinging = [place for place in vanished if text[place] == ENTITY_FILLER or combining(text[place])]
        if clinging:
            others = np.delete(np.arange(len(text) + 1), clinging)
            ends = others[np.searchsorted(others, ends)]
        return np.column_stack([starts, ends])


def cut_runs(documents: Documents) -> Tokens:
    """Tokens in which each run of an unspaced script is still whole, for lack of a lexicon.

    A corpus is read in this form, so that one lexicon can be learned from all of it without a second reading.
    """
    return Tokens.join(thread_map(lambda batch: _tokenize(batch, LATEST, _NO_LEXICON), documents.batches()))


def _tokenize(batch: Documents, version: int, lexicon: tuple[np.ndarray, np.ndarray]) -> Tokens:
    alphabet, _, reads_markup = VERSIONS[version]
    parts = batch.parts
    if reads_markup:
        parts = [blank_markup(part) if "<" in part or "&" in part else part for part in parts]
    return _tokens(*alphabet.fold(parts), batch.width, version, lexicon)


def _tokens(
    folded: np.ndarray, bounds: np.ndarray, width: int, version: int, lexicon: tuple[np.ndarray, np.ndarray]
) -> Tokens:
    keys, starts, ends, bounds, marks = cut(folded, bounds, width, VERSIONS[version].rules, *lexicon)
    ids, firsts, _ = distinct(keys, 256 + len(keys) // 4)
    return Tokens(ids, bounds, marks, Words(keys[firsts], *gather(folded, starts[firsts], ends[firsts])))
