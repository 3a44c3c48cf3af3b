"""Train, find topics and predict with the corpus on the workers. Every worker must see the same files."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from distributed import Client

from topicboost.atomic import StrPath
from topicboost.cluster.shards import ClusterShards, submit
from topicboost.corpus.corpus import Part
from topicboost.corpus.from_files import InputSummary, InputTask, Reader, read_corpus, read_input
from topicboost.errors import ClusterError
from topicboost.model.answers import Answer
from topicboost.model.model import Model, as_model
from topicboost.parallel.shards import Shards
from topicboost.review.sources import open_for
from topicboost.tables import Batch, InputOptions
from topicboost.text.documents import as_documents
from topicboost.topic_space.fitted import Topic

if TYPE_CHECKING:
    from topicboost.topics.base import TopicModel
    from topicboost.training.estimator import TextClassifier

_BATCHES_PER_THREAD = 2  # One at work and one waiting, so that no worker idles.


def reader_on(client: Client) -> Reader:
    """Reads each input on a worker, and leaves its parts there."""

    def read(inputs: Sequence[InputTask]) -> tuple[Shards[Part], list[InputSummary]]:
        if any(given.source.name == "standard input" for given in inputs):
            raise ClusterError("Workers cannot read standard input. Save it to a file that they can all see.")
        files = ClusterShards[InputTask](client, inputs).map(read_input)
        summaries = list(files.map(itemgetter(1)).fetch())
        parts = [
            submit(client, _part, file, index)
            for file, summary in zip(files.parts, summaries, strict=True)
            for index in range(len(summary.summaries))
        ]
        return ClusterShards(client, parts), summaries

    return read


def _part(read: tuple[list[Part], InputSummary], index: int) -> Part:
    return read[0][index]


def stream(
    client: Client, model: Model, batches: Iterable[Batch], top_k: int, threshold: float | None
) -> Iterator[tuple[Batch, list[Answer]]]:
    """Each batch with its answers, in order, with only a few under way at once."""
    (shared,) = ClusterShards[Model](client, []).share(model).parts
    window = _BATCHES_PER_THREAD * sum(client.nthreads().values())
    waiting: deque[tuple[Batch, Any]] = deque()
    for batch in batches:
        waiting.append((batch, submit(client, _answer, shared, batch.fields, top_k, threshold)))
        while waiting and (len(waiting) > window or waiting[0][1].done()):
            done, future = waiting.popleft()
            yield done, future.result().value
    for done, future in waiting:
        yield done, future.result().value


def _answer(model: Model, fields: dict[str, list[str]], top_k: int, threshold: float | None) -> list[Answer]:
    return model.answer(as_documents(fields), top_k=top_k, threshold=threshold)


def train(
    client: Client,
    classifier: "TextClassifier",
    *paths: StrPath,
    unlabelled: Sequence[StrPath] = (),
    options: InputOptions = InputOptions(),
) -> "TextClassifier":
    """Fit a classifier to the documents in files, with the work done on a cluster.

    Parameters
    ----------
    client : distributed.Client
        The cluster's client.
    classifier : TopicBoostClassifier or LDABoostClassifier
        The classifier to fit.
    *paths : str or path
        The files. Each is read by one worker, so all must see it at the same path.
    unlabelled : sequence of str or path, default=()
        Further files, whose documents are all unlabelled.
    options : topicboost.tables.InputOptions, optional
        The columns and encoding, where they should not be found automatically.

    Returns
    -------
    TopicBoostClassifier or LDABoostClassifier
        `classifier`, fitted as it would be on one machine.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, cluster
    >>> with cluster.connect("local") as client:
    ...     classifier = cluster.train(client, TopicBoostClassifier(), "examples/tickets.csv")
    >>> classifier.predict(["My parcel never arrived"]).tolist()
    ['delivery']
    """
    classifier._check_settings()
    # Keywords can stand in for labels.
    categories = getattr(classifier, "categories", None) or ()
    inputs = options.open_inputs(paths, unlabelled, "if any" if categories else "required", categories)
    corpus, _ = read_corpus(inputs, reader_on(client), keep_text=classifier._needs_text)
    return classifier._fit_corpus(corpus)


def find_topics(
    client: Client,
    model: "TopicModel | None",
    *paths: StrPath,
    n_topics: int | None = None,
    options: InputOptions = InputOptions(),
) -> list[Topic]:
    """Find the topics of the documents in files, with the work done on a cluster.

    Parameters
    ----------
    client : distributed.Client
        The cluster's client.
    model : LDA, SVDLDA, PLSA, LSA or None
        The topic model and its settings; None for the default method of `topicboost.find_topics`.
    *paths : str or path
        The files. Each is read by one worker, so all must see it at the same path.
    n_topics : int, optional
        How many topics the default method looks for.
    options : topicboost.tables.InputOptions, optional
        The columns and encoding, where they should not be found automatically.

    Returns
    -------
    list of Topic
        The named topics.

    Examples
    --------
    >>> from topicboost import LDA, cluster
    >>> with cluster.connect("local") as client:
    ...     len(cluster.find_topics(client, LDA(3), "examples/tickets.csv"))
    3
    """
    from topicboost.topics.finding import fit_topics

    corpus, _ = read_corpus(options.open_inputs(paths, labels="optional"), reader_on(client))
    return fit_topics(corpus, model, n_topics=n_topics).listing


def predict(
    client: Client, model: Any, path: StrPath, *, top_k: int = 1, threshold: float | None = None
) -> Iterator[Answer]:
    """Label the documents in a file, with the scoring done on a cluster.

    Parameters
    ----------
    client : distributed.Client
        The cluster's client.
    model : Model or fitted classifier
        The model that answers.
    path : str or path
        The file, which this process reads.
    top_k : int, default=1
        How many of the likeliest labels to list in each answer.
    threshold : float, optional
        Predict no label below this confidence.

    Yields
    ------
    Answer
        The answer for each document, in order.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, cluster, read
    >>> data = read("examples/tickets.csv")
    >>> classifier = TopicBoostClassifier().fit(data.texts, data.labels)
    >>> with cluster.connect("local") as client:
    ...     answers = list(cluster.predict(client, classifier, "examples/new_tickets.csv"))
    >>> answers[0].predicted
    'billing'
    """
    model = as_model(model)
    for _, answers in stream(client, model, open_for(model, path, "none").batches(), top_k, threshold):
        yield from answers
