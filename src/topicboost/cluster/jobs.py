"""Train, find topics and predict with the corpus on the workers. Every worker must see the same files."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from distributed import Client

from topicboost.atomic import StrPath
from topicboost.cluster.shards import ClusterShards, submit
from topicboost.corpus.corpus import Part
from topicboost.corpus.from_files import Input, InputSummary, Reader, open_inputs, read_corpus, read_input
from topicboost.errors import ClusterError
from topicboost.model.answers import Answer
from topicboost.model.model import Model, as_model
from topicboost.parallel.shards import Shards
from topicboost.review.sources import open_for
from topicboost.tables import Batch, Columns
from topicboost.text.documents import as_documents
from topicboost.topic_space.fitted import Topic

if TYPE_CHECKING:
    from topicboost.topics.base import TopicModel
    from topicboost.training.estimator import TextClassifier

_BATCHES_PER_THREAD = 2


def reader_on(client: Client) -> Reader:
    """Reads each input on a worker, and leaves its parts there."""

    def read(inputs: Sequence[Input]) -> tuple[Shards[Part], list[InputSummary]]:
        if any(given.source.name == "standard input" for given in inputs):
            raise ClusterError("Workers cannot read standard input. Save it to a file that they can all see.")
        files = ClusterShards[Input](client, inputs).map(read_input)
        readings = list(files.map(itemgetter(1)).fetch())
        parts = [
            submit(client, _part, file, index)
            for file, reading in zip(files.parts, readings, strict=True)
            for index in range(len(reading.summaries))
        ]
        return ClusterShards(client, parts), readings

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
    columns: Columns = Columns(),
) -> "TextClassifier":
    """Fit `classifier` to the documents in files, and return it."""
    classifier._check_settings()
    corpus, _ = read_corpus(open_inputs(paths, unlabelled, columns), reader_on(client))
    return classifier._fit_corpus(corpus)


def find_topics(
    client: Client, model: "TopicModel", *paths: StrPath, columns: Columns = Columns()
) -> list[Topic]:
    """The named topics that `model` finds in the documents in files."""
    from topicboost.topics.finding import fit_topics

    return fit_topics(
        read_corpus(open_inputs(paths, (), columns, labels="optional"), reader_on(client))[0], model
    ).listing


def predict(
    client: Client, model: Any, path: StrPath, *, top_k: int = 1, threshold: float | None = None
) -> Iterator[Answer]:
    """The answer for each document in a file, in order."""
    model = as_model(model)
    for _, answers in stream(client, model, open_for(model, path, "none").batches(), top_k, threshold):
        yield from answers
