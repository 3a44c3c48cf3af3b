"""Topics that can be saved, and that can place documents which they have not seen."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from topicboost.atomic import StrPath
from topicboost.frames import ResultList
from topicboost.model.file import TOPICS, read_arrays, write_arrays
from topicboost.model.model import as_model
from topicboost.model.parts import topics_of
from topicboost.model.stored import Arrays, Stored, require, typed
from topicboost.model.stored_encoder import pack_encoder, unpack_encoder
from topicboost.model.stored_text import pack_tokenizer, unpack_tokenizer
from topicboost.model.stored_topics import pack_topics, unpack_topics
from topicboost.pretrained import Encoder
from topicboost.text.documents import BODY, SUMMARY, TITLE, Documents, Fields, as_documents
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topics.tree import Merge, merged, tree_of


class Placed(NamedTuple):
    """A batch of documents with their topics."""

    tokens: Tokens
    mixes: np.ndarray
    outliers: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class TopicSet:
    """The topics of a collection, without its documents. `find_topics` and `load_topics` give one.

    Pass it to `find_topics` as the `model` to sort new documents into the same topics.

    Attributes
    ----------
    topics : list of Topic
        The topics, largest first.
    tree : list of Merge
        How they join into one, the closest first.

    Examples
    --------
    >>> import topicboost
    >>> model = topicboost.find_topics(topicboost.read("examples/tickets.csv").texts, n_topics=4).model
    >>> model.topic_mixes(["I was charged twice"]).shape
    (1, 4)
    """

    tokenizer: Tokenizer
    topic_model: FittedTopics
    encoder: Encoder | None = None
    fields: Fields = ()  # the columns to take from a data frame
    about: dict[str, Any] = field(default_factory=dict)  # the columns of the file, as JSON

    @property
    def topics(self) -> ResultList[Topic]:
        """The topics, largest first."""
        return ResultList(self.topic_model.listing)

    @property
    def tree(self) -> ResultList[Merge]:
        """How the topics join into one, the closest first."""
        return tree_of(self.topic_model)

    def topic_mixes(self, texts: Any) -> np.ndarray:
        """Each text's share of each topic.

        Parameters
        ----------
        texts : sequence of str, or a data frame or mapping of fields

        Returns
        -------
        ndarray of shape (texts, topics)
        """
        return place(self, as_documents(texts, self.fields)).mixes

    def merged(self, *groups: Iterable[int]) -> "TopicSet":
        """A copy in which each group of topics is one topic, numbered again by falling size.

        Parameters
        ----------
        *groups : sequences of int
            The numbers of the topics to merge, such as `[3, 7], [1, 2, 9]`.

        Returns
        -------
        TopicSet
        """
        return replace(self, topic_model=merged(self.topic_model, groups)) if groups else self

    def save(self, path: StrPath) -> None:
        """Write the topics as one file, whole or not at all. It holds no document.

        Parameters
        ----------
        path : str or path
        """
        labels = list(dict.fromkeys(label for topic in self.topics for label, _ in topic.labels))
        own = Stored({}, {"fields": self.fields, "about": self.about, "label_names": labels})
        pieces = (
            pack_tokenizer(self.tokenizer),
            pack_topics(self.topic_model),
            pack_encoder(self.encoder),
            own,
        )
        write_arrays(Stored.join(pieces).to_arrays(), path, TOPICS)

    def __repr__(self) -> str:
        return f"<topicboost.TopicSet: {self.topic_model.kind}>"


def load_topics(path: StrPath, pretrained: Any = None) -> TopicSet:
    """Open saved topics. A file that is damaged, or holds something else, raises `ModelFileError`.

    Parameters
    ----------
    path : str or path
    pretrained : str, path or object, optional
        The encoder that the topics were found with, unless that was one of the default ones.

    Returns
    -------
    TopicSet

    Examples
    --------
    >>> import topicboost
    >>> found = topicboost.find_topics(topicboost.read("examples/tickets.csv").texts, n_topics=4)
    >>> found.model.save("topics.topicboost")
    >>> topicboost.load_topics("topics.topicboost").topics == found.topics
    True
    """

    def unpack(arrays: Arrays) -> TopicSet:
        stored = Stored.from_arrays(arrays)
        labels = [typed(label, str | int | float) for label in stored.facts["label_names"]]
        topics, encoder = unpack_topics(stored, labels), unpack_encoder(stored, pretrained)
        needed = None if topics.encoded is None else len(topics.encoded.weights)
        require(needed == (encoder and encoder.dimensions), "its topics do not match their encoder")
        parts = (TITLE, SUMMARY, BODY)
        fields = tuple((typed(name, str), parts.index(part)) for name, part in stored.facts["fields"])
        return TopicSet(unpack_tokenizer(stored), topics, encoder, fields, typed(stored.facts["about"], dict))

    return read_arrays(path, unpack, TOPICS)


def as_topic_set(model: Any) -> TopicSet:
    """A `TopicSet` as it is, or the topics of what `find_topics` gave or of a trained classifier."""
    if isinstance(own := getattr(model, "model", model), TopicSet):
        return own
    classifier = as_model(model)
    about = {name: fact for name, fact in classifier.about.items() if name == "columns"}
    return TopicSet(classifier.tokenizer, topics_of(classifier), None, classifier.fields, about)


def place(model: TopicSet, documents: Documents) -> Placed:
    """The documents' topics, the same for each alone as in any batch."""
    vectors = model.encoder.encode(documents.openings()) if model.encoder else None
    return place_tokens(model, model.tokenizer.tokenize(documents), vectors)


def place_tokens(model: TopicSet, tokens: Tokens, vectors: np.ndarray | None) -> Placed:
    """`place` for documents that are already tokenised and encoded."""
    mixes = model.topic_model.mixes(tokens, vectors)
    return Placed(tokens, mixes, model.topic_model.outliers(tokens, mixes, vectors))
