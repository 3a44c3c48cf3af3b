"""The topic model that LDABoost uses unless it is told otherwise."""

from typing import Any

from topicboost.corpus.corpus import Corpus
from topicboost.ldaboost.classifier import LDA_SETTINGS, default_size
from topicboost.topics.base import TopicModel
from topicboost.topics.lda import LDA


def default_topic_model(corpus: Corpus, kind: type[TopicModel] = LDA, **settings: Any) -> TopicModel:
    """An unfitted topic model of this `kind` that suits the corpus. `settings` override its parameters."""
    defaults = LDA_SETTINGS if issubclass(kind, LDA) else {}
    return kind(**{"n_components": default_size(corpus), **defaults, **settings})
