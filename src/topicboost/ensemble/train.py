"""Train the ensemble on a corpus, and freeze it as a `Model`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from topicboost import progress
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import Part
from topicboost.ensemble.assembly import Recipe, fit_shard
from topicboost.ensemble.design import Features
from topicboost.ensemble.embedding import Embedding, coarse_to_fine, most_topics
from topicboost.model.character_scorer import CharacterScorer
from topicboost.model.encoder_scorer import EncoderScorer
from topicboost.model.guessed import GuessedTexts
from topicboost.model.model import Model
from topicboost.model.scorer import Scorer
from topicboost.model.weights import Weights
from topicboost.model.word_scorer import WordScorer
from topicboost.parallel.shards import Shards
from topicboost.parallel.threads import meanwhile
from topicboost.pretrained import open_encoder
from topicboost.topic_space.fitted import FittedTopics
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus, first_labels
from topicboost.topics.lda import LDA
from topicboost.training.merging import ShardFit, Trained, average

_POOL_PER_LABEL = 0.5
# Topics that only describe a model start from the labels, and so need little text and few sweeps.
_DESCRIBING_TOKENS, _DESCRIBING_SWEEPS = 700_000, 30
_FEWEST_TOPICS, _MOST_TOPICS = 10, 50  # as many as a reader will look through


def train(
    corpus: Corpus,
    topic_model: TopicModel | None,
    seed: int,
    describe: bool = True,
    every_row: bool = False,
    distil: bool = False,
) -> Trained:
    """Train the ensemble.

    Unless it is to `describe` its text, a model gets topics only if they are used in its decisions.
    `every_row` and `distil` are as in `Recipe`.
    """
    recipe = Recipe(corpus.multilabel, seed, every_row, distil)
    pool_share = _pool_share(corpus, distil)
    trained = _train(corpus, topic_model, recipe, describe, pool_share)
    if pool_share and "topics" not in trained.model.about["members"]:
        # The pool was found to mislead. It has shaped the features too, so they are chosen again without it.
        trained = _train(corpus, topic_model, recipe, describe, pool_share=0)
        trained.model.about["pool_misleads"] = True
    return trained


def _train(
    corpus: Corpus, topic_model: TopicModel | None, recipe: Recipe, describe: bool, pool_share: float
) -> Trained:
    labels, seed, distil = corpus.labels(), recipe.seed, recipe.distil
    shards = corpus.deal(pool_share)
    deciding = pool_share > 0 or topic_model is not None
    describing = (
        partial(_describing_topics, corpus, shards, seed) if describe and not deciding else lambda: None
    )
    # Much of training cannot keep every thread busy, which leaves time for topics that only describe.
    with meanwhile(describing) as described:
        features, topics = Features.choose(shards, len(labels.names)), None
        if pool_share:
            features = features.no_commoner_than_labelled(shards)
        if deciding:
            topics, embedding = _deciding_topics(corpus, shards, topic_model, pool_share, seed)
            features = features._replace(embedding=embedding)
        with progress.step("Training the ensemble"):
            fits = shards.map(fit_shard, shards.share(features), recipe)
            fit = average(fits)
        topics = topics or described()
    model = Model(
        corpus.tokenizer,
        tuple(_scorers(features, fit.weights, corpus)),
        fit.bias.astype(np.float64),
        replace(fit.calibrated(labels), at_least_one=all(shards.map(_all_have_labels).fetch())),
        topics,
        corpus.fields,
        _about(corpus, fit, pool_share, distil),
        encoder=None if distil else corpus.encoder,
        guessed=GuessedTexts.of(np.concatenate(list(shards.map(_unlabelled_texts).fetch())), fit.damping),
    )
    return Trained(model, shards, fits)


def with_vectors(corpus: Corpus, pretrained: Any) -> Corpus:
    """The corpus with an encoder's vectors, and without the unlabelled rows that there is no room to use."""
    encoder = open_encoder(pretrained, corpus.sample_texts())
    if encoder is not corpus.encoder and 0 < (share := corpus.room_for_unlabelled()) < 1:
        corpus = corpus.recounted(corpus.deal(share), list(corpus.label_counts))
    return corpus.encoded(encoder)


def _pool_share(corpus: Corpus, distil: bool) -> float:
    """The share of the unlabelled documents to learn from."""
    share = corpus.room_for_unlabelled()
    # With labels plentiful, topics and self-training add nothing, and so are not paid for.
    return share if distil or share * corpus.n_unlabelled >= _POOL_PER_LABEL * corpus.n_labelled else 0.0


def _about(corpus: Corpus, fit: ShardFit, pool_share: float, distil: bool) -> dict[str, Any]:
    unlabelled = round(pool_share * corpus.n_unlabelled)
    about: dict[str, Any] = {"method": "topicboost", "members": fit.members, "unlabelled": unlabelled}
    if corpus.encoder is not None:
        about["encoder"] = corpus.encoder.name
    if distil:
        about["distillation_cost"] = fit.distillation_cost
    return about


def _scorers(features: Features, weights: np.ndarray, corpus: Corpus) -> Iterator[Scorer]:
    """A scorer for each block of `weights` that is used."""
    terms, ngrams = features.terms, features.ngrams
    n_ngrams = len(ngrams.features.keys) if ngrams else 0
    by_term, by_ngram, by_dimension = np.split(weights, np.cumsum([len(terms.keys), n_ngrams]))
    # Prediction looks up subwords only for unseen words, so each known word takes its own along.
    by_term[: terms.n_words] = terms.word_matrix(features.words) @ by_term
    centre = not corpus.multilabel
    yield WordScorer(terms, Weights.quantise(by_term, centre))
    if ngrams and by_ngram.any():
        yield CharacterScorer(ngrams.features, Weights.quantise(ngrams.prefixes @ by_ngram, centre))
    if by_dimension.any():
        yield EncoderScorer(corpus.encoder, by_dimension.copy())


def _describing_topics(corpus: Corpus, shards: Shards[Part], seed: int) -> FittedTopics:
    sample = TopicCorpus.of(shards.first().map(Part.sample, _DESCRIBING_TOKENS))
    quick = LDA(_readable_size(corpus, corpus.n_labelled), max_iter=_DESCRIBING_SWEEPS, random_state=seed)
    return sample.describe(sample.fit(quick, sample.shards.map(first_labels)), list(corpus.label_counts))


def _deciding_topics(
    corpus: Corpus, shards: Shards[Part], chosen: TopicModel | None, pool_share: float, seed: int
) -> tuple[FittedTopics, Embedding]:
    """Topics that never see the labels, or the held-out scores would flatter them."""
    n_documents = corpus.n_labelled + round(pool_share * corpus.n_unlabelled)
    # Once a pool is used, new labels leave the documents the same, or nearly so, and the topics with them.
    cache = corpus.cache if pool_share and chosen is None else {}
    if (key := ("ensemble topics", seed)) not in cache:
        counted = TopicCorpus.of(shards)
        unfitted = coarse_to_fine(n_documents, seed) if chosen is None else [chosen]
        cache[key] = counted, [counted.fit(model) for model in unfitted]
    counted, models = cache[key]
    size = _readable_size(corpus, n_documents)
    nearest = min(models, key=lambda model: abs(model.n_components_ - size))
    described = replace(counted, shards=shards).describe(nearest, list(corpus.label_counts))
    return described, Embedding.of(counted, models)


def _readable_size(corpus: Corpus, n_documents: int) -> int:
    return min(max(2 * len(corpus.label_counts), _FEWEST_TOPICS), _MOST_TOPICS, most_topics(n_documents))


def _unlabelled_texts(part: Part) -> np.ndarray:
    return part.fingerprints[part.weights == 0]


def _all_have_labels(part: Part) -> bool:
    return bool(np.diff(part.labels.indptr)[part.weights > 0].all())
