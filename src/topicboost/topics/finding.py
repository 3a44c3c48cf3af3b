"""See what a collection is about, with or without labels."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from topicboost import limits
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.from_python import corpus_of
from topicboost.corpus.part import EXAMPLE, Part
from topicboost.errors import SettingError
from topicboost.pretrained import Encoder, check_choice, open_encoder
from topicboost.text.documents import Documents, as_documents, as_list
from topicboost.topic_space.fitted import FittedTopics, WordCounter
from topicboost.topics.base import TopicModel, check_count, seed_of
from topicboost.topics.census import lottery
from topicboost.topics.consensus import fit_consensus
from topicboost.topics.fitting import TopicCorpus
from topicboost.topics.found import FoundTopics, gathered
from topicboost.topics.listing import with_cluster_listing
from topicboost.topics.topic_set import Placed, TopicSet, as_topic_set, place, place_tokens
from topicboost.topics.words import choose_topic_words, shared_words

_DEFAULT_TOPICS, _DOCUMENTS_PER_TOPIC = 20, 15
# The consensus is fitted on a sample of at most this size, beyond which its topics hardly change.
_SAMPLED_DOCUMENTS, _SAMPLED_TOKENS, _FEWEST_SAMPLED = 20_000, 3_000_000, 2_000


def find_topics(
    texts: Any,
    model: Any = None,
    labels: Any = None,
    *,
    n_topics: int | str | None = None,
    pretrained: Any = None,
    stop_words: Iterable[str] | None = None,
    random_state: Any = 0,
) -> FoundTopics:
    """Find the topics of some texts, or sort them into topics found before.

    Parameters
    ----------
    texts : sequence of str, or a data frame or mapping of fields
    model : optional
        By default, a consensus of LDA runs and the SVD finds the topics. An unfitted `LDA`, `SVDLDA`,
        `PLSA` or `LSA` finds them alone. A `TopicSet` or a trained classifier gives its own topics.
    labels : sequence, optional
        Each text's label, or None. Labels only show which topic goes with which.
    n_topics : int or "auto", optional
        The number of topics. By default it is the model's own, or 20, or fewer for under 300 texts.
    pretrained : "auto", str, path or object, optional
        A sentence encoder to join the consensus, which helps most on short texts.
    stop_words : sequence of str, optional
        Words to ignore, besides the function words of the texts' languages.
    random_state : int, default 0
        The seed of the consensus.

    Returns
    -------
    FoundTopics

    Examples
    --------
    >>> import topicboost
    >>> texts = topicboost.read("examples/tickets.csv").texts
    >>> found = topicboost.find_topics(texts, n_topics=4)
    >>> len(found.topics), found.mixes.shape[1]
    (4, 4)
    >>> topicboost.find_topics(["I was charged twice"], found.model).main_topics.shape
    (1,)
    """
    if not (model is None or isinstance(model, TopicModel)):
        if any(setting is not None for setting in (n_topics, pretrained, stop_words)):
            raise SettingError("A model's topics are fixed: leave out n_topics, pretrained and stop_words.")
        fixed = as_topic_set(model)
        documents = as_documents(texts, fixed.fields)
        return gathered(fixed, [(place(fixed, documents), documents.__getitem__)])
    check_settings(model, n_topics, pretrained)
    documents = as_documents(texts)
    corpus = corpus_of(documents, labels, keep_text=pretrained is not None)
    if pretrained is not None:
        corpus = corpus.encoded(open_encoder(pretrained, corpus.sample_texts()))
    settings: dict[str, Any] = {"n_topics": n_topics, "stop_words": stop_words, "seed": random_state}
    found = fit_topic_set(corpus, model, **settings)
    return gathered(found, _placed_parts(found, corpus, documents))


def topics_in(corpus: Corpus, model: TopicModel | None = None, **settings: Any) -> FoundTopics:
    """`find_topics` for a tokenised corpus, with the `settings` of `fit_topics`."""
    found = fit_topic_set(corpus, model, **settings)
    return gathered(found, _placed_parts(found, corpus, None))


def fit_topic_set(
    corpus: Corpus, model: TopicModel | None = None, *, encoder: Any = None, **settings: Any
) -> TopicSet:
    """`fit_topics`, with all else that it takes to read new documents."""
    topics = fit_topics(corpus, model, encoder=encoder, **settings)
    used = None if topics.encoded is None else encoder or corpus.encoder
    return TopicSet(corpus.tokenizer, topics, used, corpus.fields, corpus.about)


def fit_topics(
    corpus: Corpus,
    model: TopicModel | None = None,
    *,
    n_topics: int | str | None = None,
    stop_words: Iterable[str] | None = None,
    seed: Any = 0,
    encoder: Encoder | None = None,
) -> FittedTopics:
    """The corpus's topics: those of `model`, or else the consensus, which uses any vectors or `encoder`."""
    check_settings(model, n_topics, encoder)
    stop_keys, labels = _keys_of(corpus, stop_words), list(corpus.label_counts)
    if model is not None:
        counted = TopicCorpus.of(corpus.deal(1), stop_keys)
        sized = model if n_topics is None else clone(model).set_params(n_components=n_topics)
        return counted.describe(counted.fit(sized), labels)
    sample = _sample(corpus) if encoder is None else _sample(corpus).encoded(encoder)
    content = choose_topic_words(sample, stop_keys)
    words = shared_words(sample, content, stop_keys)
    content_counter = WordCounter(np.sort(content.counter.keys))
    size = n_topics or default_size(corpus)
    topics, stabilities = fit_consensus(sample, content_counter, words.counter, size, seed_of(seed))
    return with_cluster_listing(sample, topics, words, stabilities, labels)


def check_settings(model: TopicModel | None, n_topics: Any, pretrained: Any) -> None:
    """Refuse wrong settings before any work."""
    if n_topics is not None and n_topics != "auto":
        check_count("n_topics", n_topics, ' or "auto"')
        limits.check_limit(n_topics, limits.TOPICS, "topics")
    if pretrained is not None:
        check_choice(pretrained)
        if model is not None:
            raise SettingError(
                f"Only the default topics can use an encoder, and {type(model).__name__} cannot."
            )


def default_size(corpus: Corpus) -> int:
    """The number of topics when the user names none."""
    return min(_DEFAULT_TOPICS, max(2, (corpus.n_labelled + corpus.n_unlabelled) // _DOCUMENTS_PER_TOPIC))


def _keys_of(corpus: Corpus, stop_words: Iterable[str] | None) -> list[int]:
    if isinstance(stop_words, str):
        raise SettingError(f"stop_words must be a list of words. For one, pass [{stop_words!r}].")
    words = [] if stop_words is None else as_list(list(stop_words), "stop_words")
    return corpus.tokenizer.tokenize(as_documents(words)).words.keys.tolist() if words else []


def _sample(corpus: Corpus) -> Part:
    """Evenly spread documents, brought here from wherever the corpus is."""
    documents, tokens = corpus.sizes.sum(axis=0)
    share = min(_SAMPLED_DOCUMENTS / documents, max(_SAMPLED_TOKENS / tokens, _FEWEST_SAMPLED / documents))
    return Part.join(list(corpus.parts.map(_share_of, share).fetch()))


def _share_of(part: Part, share: float) -> Part:
    return part.take((part.rows != EXAMPLE) & (lottery(part.rows) < share))


def _placed_parts(
    model: TopicSet, corpus: Corpus, documents: Documents | None
) -> Iterator[tuple[Placed, Callable[[int], str]]]:
    """Each part's topics, and its texts: those of `documents` if given, or else any that it kept."""
    for whole in corpus.parts.fetch():
        part = whole.take(whole.rows != EXAMPLE)

        def text_of(row: int, part: Part = part) -> str:
            return (part.texts[row] or "") if documents is None else documents[part.rows[row]]

        yield place_tokens(model, part.tokens, part.vectors), text_of
