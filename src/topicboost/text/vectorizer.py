"""Count matrices for scikit-learn pipelines, made by the same tokenizer as everything else."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from topicboost.errors import DataError
from topicboost.parallel.threads import threads
from topicboost.text.characters import PUNCTUATION
from topicboost.text.documents import as_documents
from topicboost.text.tokenizer import Tokenizer, cut_runs
from topicboost.text.tokens import Tokens
from topicboost.text.vocabulary import Vocabulary, count_matrix


class Vectorizer(TransformerMixin, BaseEstimator):
    """Turn texts in any script into a sparse float32 matrix of word counts, commonest word first.

    Args:
        min_df: leave out words in fewer documents than this: a count, or a share if a float.
        max_df: leave out words in more documents than this: a count, or a share if a float.
        max_features: keep at most this many of the remaining words, those in the most documents.
        n_jobs: the number of threads; None for all cores.
    """

    def __init__(
        self,
        *,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        with threads(self.n_jobs):
            self._learn(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> csr_matrix:
        """`fit` and `transform`, reading the texts once."""
        with threads(self.n_jobs):
            return csr_matrix(count_matrix(self._learn(X), self.words_.keys))

    def transform(self, X: Any) -> csr_matrix:
        """The (documents, words) counts of the texts `X`."""
        check_is_fitted(self)
        with threads(self.n_jobs):
            tokens = self.tokenizer_.tokenize(as_documents(X, self.fields_))
            return csr_matrix(count_matrix(tokens, self.words_.keys))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The word of each column."""
        check_is_fitted(self)
        return np.array(self.words_.spellings(), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _learn(self, X: Any) -> Tokens:
        documents = as_documents(X)
        runs = cut_runs(documents)
        tokenizer = Tokenizer.from_runs(runs)
        tokens = tokenizer.segment(runs)
        tokens = tokens.without((tokens.words.kinds() == PUNCTUATION)[tokens.ids])
        if not len(tokens.ids):
            raise DataError(
                "The texts hold no words: only spaces and punctuation, which the tokenizer drops."
            )
        vocabulary = Vocabulary.of(tokens, len(tokens.words.keys))
        least, most = (
            df if isinstance(df, Integral) else df * len(documents) for df in (self.min_df, self.max_df)
        )
        kept = np.flatnonzero((vocabulary.documents >= least) & (vocabulary.documents <= most))[
            : self.max_features
        ]
        if not len(kept):
            raise DataError(
                f"Every word was filtered out by min_df={self.min_df}, max_df={self.max_df} "
                f"and max_features={self.max_features}. Loosen them."
            )
        self.tokenizer_, self.words_, self.fields_ = tokenizer, vocabulary.words.take(kept), documents.fields
        return tokens
