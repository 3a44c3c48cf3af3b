"""`topicboost topics`."""

import contextlib
import json as json_format
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from topicboost.cli.console import say, show, working
from topicboost.cli.loading import (
    Rank,
    TopicCount,
    TopicKind,
    corpus_from,
    rereadable,
    topic_model_of,
    topic_settings,
)
from topicboost.cli.options import Cluster, Data, Reading, RowsOutput, Seed, Threads, check_rows_output
from topicboost.errors import DataError, SettingError
from topicboost.model.file import is_model
from topicboost.model.model import load
from topicboost.model.parts import topics_of
from topicboost.tables import Source, with_added, write_rows
from topicboost.text.documents import as_documents
from topicboost.text.tokenizer import Tokenizer
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topics.typical import Typical, TypicalDocuments

if TYPE_CHECKING:
    from topicboost.corpus.from_files import Input


def topics(
    *data: Data,
    topics: TopicCount = None,
    topic_model: TopicKind = None,
    rank: Rank = None,
    output: RowsOutput = None,
    json: bool = False,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    reading: Reading = Reading(),
) -> None:
    """List the topics of a model, or find those of any documents.

    Parameters
    ----------
    data
        Documents to find topics in; or a model, optionally followed by documents to show its topics in.
    output
        Write each row with its main topic and its share of every topic: .csv, .tsv, .jsonl or .parquet.
    json
        Print the topics as JSON.
    """
    if not data:
        raise SettingError("Name a model, or at least one file or folder of documents.")
    check_rows_output(output, data)
    settings = topic_settings(topic_model, topics, rank)
    model = load(data[0]) if is_model(data[0]) or data[0].endswith(".topicboost") else None
    if model and (settings or topic_model or cluster):
        raise SettingError("A model's topics are fixed. To find others, give documents in its place.")
    if model and output and len(data) == 1:
        raise SettingError("-o writes the topic mix of each document. Name the documents after the model.")
    with working(threads), rereadable(data[1:] if model else data) as paths:
        if model is None:
            from topicboost.corpus.from_files import open_inputs

            inputs = open_inputs(paths, (), reading.columns, reading.encoding, "optional", reading.sheet)
            sources = _alike([given.source for given in inputs], output)
            tokenizer, found = _fit(inputs, topic_model, settings, seed, cluster)
        else:
            sources = _alike([reading.open_for(model, path, "none") for path in paths], output)
            tokenizer, found = model.tokenizer, topics_of(model)
        typical = _read_again(sources, tokenizer, found, output)
        say(*(note for source in sources if model for note in source.notes()))
    if json:
        listing = [
            {"name": topic.name, **asdict(topic), "typical": [document._asdict() for document in documents]}
            for topic, documents in zip(found.listing, typical, strict=True)
        ]
        print(json_format.dumps(listing, indent=2))
    else:
        show("\n\n".join(map(_entry, found.listing, typical)))


def _alike(sources: list[Source], output: Path | None) -> list[Source]:
    if output and any(source.header != sources[0].header for source in sources):
        raise DataError("-o writes the inputs' own columns, so they must all have the same ones.")
    return sources


def _fit(
    inputs: Sequence["Input"], kind: str | None, settings: dict[str, object], seed: int, cluster: str | None
) -> tuple[Tokenizer, FittedTopics]:
    from topicboost.topics.finding import default_size, fit_topics

    with corpus_from(inputs, cluster) as corpus:
        found = fit_topics(corpus, topic_model_of(kind, settings, default_size(corpus), seed))
    say(f"Topic model: {found.kind}.")
    return corpus.tokenizer, found


def _read_again(
    sources: Sequence[Source], tokenizer: Tokenizer, found: FittedTopics, output: Path | None
) -> list[list[Typical]]:
    """Find each topic's typical documents, and write every document's mix if that is wanted."""
    typical = TypicalDocuments(tokenizer, found, 2)
    with contextlib.ExitStack() as stack:
        if output:
            added = ["main_topic", "main_topic_name", *(f"topic_{topic.number}" for topic in found.listing)]
            write = stack.enter_context(
                write_rows(output, with_added(sources[0].header, added), like=sources[0])
            )
        for batch in (batch for source in sources for batch in source.batches()):
            mixes = typical.add(as_documents(batch.fields))
            if output:
                main = (found.listing[number] for number in mixes.argmax(axis=1))
                rows = zip(batch.rows, main, mixes.astype(float).round(5).tolist(), strict=True)
                write([*row, topic.number, topic.name, *mix] for row, topic, mix in rows)
    return typical.by_topic()


def _entry(topic: Topic, typical: list[Typical]) -> str:
    lines = [
        f"#{topic.number} {topic.name}  (size {topic.size:.1%}, NPMI {topic.coherence:.2f})",
        f"words: {' '.join(topic.words)}",
    ]
    if topic.labels:
        lines.append("labels: " + ", ".join(f"{label} {share:.0%}" for label, share in topic.labels))
    for document in typical:
        opening = " ".join(document.text.split())
        lines.append(f"row {document.row + 1}: {opening[:100]}{'…' * (len(opening) > 100)}")
    return lines[0] + "\n" + textwrap.indent("\n".join(lines[1:]), "    ")
