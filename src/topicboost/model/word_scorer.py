"""The scorer that is linear in a document's words, pairs and subwords."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.scorer import Attribution, Inputs
from topicboost.model.stored import Stored, require, typed
from topicboost.model.weights import Weights
from topicboost.model.word_features import WordFeatures
from topicboost.text.tokens import Tokens

_LARGEST_IDF = 100


@dataclass(frozen=True, eq=False)
class WordScorer:
    """A `Scorer` with a row of weights for each term."""

    features: WordFeatures
    weights: Weights

    def score(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and whether each document has a known word."""
        rows, known = self.features.rows(inputs.tokens)
        return self.weights.scores(rows), known

    def attribute(self, text: str, spans: np.ndarray, tokens: Tokens, direction: np.ndarray) -> Attribution:
        """Each word's part, with that of its subwords, and each pair's."""
        features = self.features
        rows, _ = features.rows(tokens)
        effects = self.weights.rows(rows.indices) @ direction * rows.data
        is_pair = (rows.indices >= features.n_words) & (rows.indices < features.n_words + features.n_pairs)
        return Attribution(rows.positions, 1 + is_pair, effects)

    def pack(self) -> Stored:
        """The terms and their weights."""
        features = self.features
        arrays = {"keys": features.keys, "rarity": features.idf.astype(np.float16), **self.weights.pack()}
        terms = [features.n_words, features.n_pairs, features.unseen_idf]
        return Stored(arrays, {"terms": terms, "knows_punctuation": features.knows_punctuation})

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int) -> "WordScorer":
        """The inverse of `pack`."""
        keys = stored.array("keys", np.uint64, None)
        n_words, n_pairs, unseen_idf = stored.facts["terms"]
        n_terms = typed(n_words, int) + typed(n_pairs, int)
        require(0 <= n_words <= n_terms <= len(keys), "its terms do not add up")
        require(1 <= typed(unseen_idf, float) <= _LARGEST_IDF, "an inverse frequency is out of range")
        idf = stored.array("rarity", np.float16, len(keys), least=1, most=_LARGEST_IDF)
        knows_punctuation = typed(stored.facts.get("knows_punctuation", True), bool)  # Format 1 does.
        features = WordFeatures(keys, idf.astype(np.float32), n_words, n_pairs, unseen_idf, knows_punctuation)
        _ = features.table  # which refuses a key that appears twice
        return cls(features, Weights.unpack(stored, len(keys), n_classes))
