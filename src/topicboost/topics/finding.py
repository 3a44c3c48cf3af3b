"""See what a collection is about, with or without labels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from topicboost.corpus.corpus import Corpus
from topicboost.corpus.from_python import corpus_of
from topicboost.model.model import as_model
from topicboost.model.parts import topics_of
from topicboost.text.documents import as_documents
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus
from topicboost.topics.lda import LDA
from topicboost.topics.typical import Typical, TypicalDocuments

_DEFAULT_TOPICS = 20


@dataclass(frozen=True)
class FoundTopics:
    topics: list[Topic]
    typical: list[list[Typical]] = field(repr=False)  # for each topic
    mixes: np.ndarray = field(repr=False)  # (documents, topics)


def default_size(corpus: Corpus) -> int:
    return min(_DEFAULT_TOPICS, max(2, (corpus.n_labelled + corpus.n_unlabelled) // 15))


def fit_topics(corpus: Corpus, model: TopicModel) -> FittedTopics:
    """The corpus's topics. Labels only say which topic goes with which."""
    counted = TopicCorpus.of(corpus.deal(1))
    return counted.describe(counted.fit(model), list(corpus.label_counts))


def find_topics(texts: Any, model: Any = None, labels: Any = None) -> FoundTopics:
    """The named topics of `texts`, with typical documents and each document's mix.

    `model` is an unfitted `LDA`, `SVDLDA`, `PLSA` or `LSA` (by default an LDA of 20 topics), or a trained
    classifier, whose own topics are then used.
    """
    if model is None or isinstance(model, TopicModel):
        documents = as_documents(texts)
        corpus = corpus_of(documents, labels)
        tokenizer, topics = corpus.tokenizer, fit_topics(corpus, model or LDA(default_size(corpus)))
    else:
        trained = as_model(model)
        documents = as_documents(texts, trained.fields)
        tokenizer, topics = trained.tokenizer, topics_of(trained)
    typical = TypicalDocuments(tokenizer, topics)
    mixes = typical.add(documents)
    return FoundTopics(topics.listing, typical.by_topic(), mixes)
