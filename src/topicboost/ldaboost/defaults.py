"""The topic model that LDABoost uses unless it is told otherwise. The paper gives none of its settings."""

from typing import Any

from topicboost.corpus.corpus import Corpus
from topicboost.topics.base import TopicModel
from topicboost.topics.lda import LDA
from topicboost.topics.plsa import PLSA

# With less text than this for each, topics split a class by chance, and new documents fall between them.
_TOKENS_PER_TOPIC = 15_000
_ENOUGH_TOPICS = 100  # More add no accuracy, unless there are more classes.
_MOST_TOPICS = 500  # A model takes four bytes for each word and topic, so past this, classes share topics.
_WORD_PRIOR = 0.4  # Large for LDA, so that a word seen once or twice does not decide a document's topic.

# Each pair is for a corpus with all labels, and for one with next to none. Labelled documents start in their
# classes' topics, and do best if they stay near them. Unlabelled ones need room and time to find theirs.
_TOTAL_DOCUMENT_PRIOR = (0.002, 3.0)  # summed over the topics
_SWEEPS = (10, 40)


def default_topic_model(corpus: Corpus, kind: type[TopicModel] = LDA, **settings: Any) -> TopicModel:
    """An unfitted topic model of this `kind` that suits the corpus. `settings` override its parameters."""
    defaults: dict[str, Any] = {"n_components": _n_topics(corpus)}
    if issubclass(kind, LDA):
        asked = settings.get("n_components")
        n_topics = asked if isinstance(asked, int) else defaults["n_components"]
        defaults["doc_topic_prior"] = _between(*_TOTAL_DOCUMENT_PRIOR, corpus) / n_topics
        defaults["topic_word_prior"] = _WORD_PRIOR
    if issubclass(kind, LDA | PLSA):
        defaults["max_iter"] = round(_between(*_SWEEPS, corpus))
    return kind(**defaults | settings)


def _n_topics(corpus: Corpus) -> int:
    """The same number of topics for each class: as many as the text supports, and at least one."""
    n_classes = max(2, len(corpus.label_counts))
    supported = round(int(corpus.sizes[:, 1].sum()) / _TOKENS_PER_TOPIC / n_classes)
    per_class = max(1, min(supported, _ENOUGH_TOPICS // n_classes))
    return min(per_class * n_classes, _MOST_TOPICS)


def _between(all_labelled: float, none_labelled: float, corpus: Corpus) -> float:
    """A value between two on a log scale. It stays near the first until half of the corpus is unlabelled."""
    unlabelled = corpus.n_unlabelled / (corpus.n_labelled + corpus.n_unlabelled)
    return all_labelled * (none_labelled / all_labelled) ** unlabelled**2
