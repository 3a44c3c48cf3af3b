"""Count matrices for scikit-learn pipelines, made by the same tokenizer as everything else."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn import get_config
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


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turn texts in any script into a sparse matrix of word counts, commonest word first.

    The words are those that the classifiers see, without punctuation other than `!`, `?` and `%`. No
    identifier is masked, and the words are held in clear, as in scikit-learn's `CountVectorizer`.

    Parameters
    ----------
    min_df : int or float, default=1
        Leave out words in fewer documents than this: a count, or a share if a float.
    max_df : int or float, default=1.0
        Leave out words in more documents than this: a count, or a share if a float.
    max_features : int, optional
        Keep at most this many of the remaining words, those in the most documents.
    n_jobs : int, optional
        The number of threads; by default, one for each core.

    Attributes
    ----------
    feature_names_in_ : ndarray of str
        The columns that were read. It is defined only if `X` had named columns.

    Examples
    --------
    >>> from topicboost import Vectorizer
    >>> vectorizer = Vectorizer()
    >>> vectorizer.fit_transform(["Sorting in C++", "Sorting, and sorting again"]).toarray()
    array([[1., 1., 1., 0., 0.],
           [2., 0., 0., 1., 1.]], dtype=float32)
    >>> vectorizer.get_feature_names_out().tolist()
    ['sorting', 'in', 'c++', 'and', 'again']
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
        """Learn the vocabulary of `X`, which is strings, or a data frame of the documents' fields."""
        with threads(self.n_jobs):
            self._learn(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit` and `transform`, reading the texts once."""
        with threads(self.n_jobs):
            return self._counts(self._learn(X), X)

    def transform(self, X: Any) -> Any:
        """The (documents, words) counts of `X`: a float32 CSR matrix, unless `set_output` changed that."""
        check_is_fitted(self)
        with threads(self.n_jobs):
            return self._counts(self.tokenizer_.tokenize(as_documents(X, self.fields_)), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The word of each column."""
        check_is_fitted(self)
        return np.array(self.words_.spellings(), dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas", give a data frame of sparse columns. Any other choice gives the matrix."""
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # under the name that `clone` copies
        return self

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
        vocabulary = Vocabulary.of(tokens, len(tokens.words.keys))
        is_word = vocabulary.words.kinds() != PUNCTUATION
        if not is_word.any():
            raise DataError("The texts hold no words: only spaces, punctuation and markup.")
        least, most = _as_count(self.min_df, len(documents)), _as_count(self.max_df, len(documents))
        kept = np.flatnonzero(is_word & (vocabulary.documents >= least) & (vocabulary.documents <= most))
        kept = kept[: self.max_features]
        if not len(kept):
            raise DataError(
                f"Every word was filtered out by min_df={self.min_df}, max_df={self.max_df} "
                f"and max_features={self.max_features}. Loosen them."
            )
        self.tokenizer_, self.words_, self.fields_ = tokenizer, vocabulary.words.take(kept), documents.fields
        if documents.fields:
            self.feature_names_in_ = np.array([name for name, _ in documents.fields], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return tokens

    def _counts(self, tokens: Tokens, X: Any) -> Any:
        counts = csr_matrix(count_matrix(tokens, self.words_.keys))
        chosen = getattr(self, "_sklearn_output_config", {}).get("transform")
        if (chosen or get_config()["transform_output"]) != "pandas":
            return counts
        import pandas as pd  # Only those who ask for a frame need it.

        index = X.index if isinstance(X, pd.Series | pd.DataFrame) else None
        # As whole numbers, since pandas reads the empty cells of a matrix of floats as NaN.
        return pd.DataFrame.sparse.from_spmatrix(counts.astype(np.int32), index, self.get_feature_names_out())


def _as_count(documents: float, n_documents: int) -> float:
    return documents if isinstance(documents, Integral) else documents * n_documents
