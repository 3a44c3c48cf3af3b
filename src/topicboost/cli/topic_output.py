"""What `topicboost topics` writes and prints."""

import contextlib
import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from topicboost import progress
from topicboost.cli.console import say, show
from topicboost.cli.options import check_output, check_rows_output
from topicboost.errors import DataError, SettingError
from topicboost.report.topics_page import excerpt, write_census
from topicboost.tables import Source, with_added, write_rows
from topicboost.text.documents import as_documents
from topicboost.topics.census import Census
from topicboost.topics.found import ROW_COLUMNS
from topicboost.topics.topic_set import TopicSet
from topicboost.topics.tree import nearest_topics

MODEL_SUFFIX = ".topicboost"
_PAGE_SUFFIXES = (".html", ".htm")
_PRINTED_DOCUMENTS, _PRINTED_LENGTH = 2, 110


class TopicOutputs(NamedTuple):
    """The files to write, by kind."""

    models: list[Path]
    pages: list[Path]
    tables: list[Path]

    @classmethod
    def checked(
        cls, paths: Sequence[Path], inputs: Sequence[str | Path], overwrite: bool, has_documents: bool
    ) -> "TopicOutputs":
        """Sort the paths by their endings, and refuse any that could not be written, before any work."""
        outputs = cls([], [], [])
        for path in dict.fromkeys(paths):
            if path.suffix.lower() in (MODEL_SUFFIX, *_PAGE_SUFFIXES):
                check_output(path, inputs, overwrite)
                (outputs.models if path.suffix.lower() == MODEL_SUFFIX else outputs.pages).append(path)
            else:
                check_rows_output(path, inputs, overwrite)
                outputs.tables.append(path)
        if (outputs.pages or outputs.tables) and not has_documents:
            raise SettingError("A page or a table shows documents. Name the documents after the model.")
        return outputs

    def check_sources(self, sources: Sequence[Source]) -> None:
        """Refuse inputs whose rows cannot go into one table."""
        if self.tables and any(source.header != sources[0].header for source in sources):
            raise DataError("-o writes the inputs' own columns, so they must all have the same ones.")

    def write(self, model: TopicSet, sources: Sequence[Source], merge_numbers: list[int]) -> Census:
        """Sort the documents into the topics, and write every file; see `write_census`."""
        census, topics = Census(model), model.topics
        added = [*ROW_COLUMNS, *(f"topic_{topic.number}" for topic in topics)]
        with contextlib.ExitStack() as stack:
            advance = stack.enter_context(progress.step("Sorting the documents"))
            writers = [
                stack.enter_context(write_rows(path, with_added(sources[0].header, added), like=sources[0]))
                for path in self.tables
            ]
            for batch in (batch for source in sources for batch in source.batches()):
                _, mixes, outliers = census.add(as_documents(batch.fields))
                for write in writers:
                    main = (topics[number] for number in mixes.argmax(axis=1))
                    shares = mixes.astype(float).round(5).tolist()
                    rows = zip(batch.rows, main, outliers.tolist(), shares, strict=True)
                    write(
                        [*row, topic.number, topic.name, outlier, *mix] for row, topic, outlier, mix in rows
                    )
                advance(len(batch))
        for path in self.pages:
            write_census(census, path, merge_numbers)
        for path in self.models:
            model.save(path)
        return census


def print_topics(census: Census, as_json: bool) -> None:
    """List the topics on standard output, with what the `census` found of them."""
    model = census.model
    found = zip(model.topics, nearest_topics(model.topic_model), census.members.tolist(), strict=True)
    entries = [
        topic._asdict()
        | {"nearest": nearest, "documents": members, "typical": [document._asdict() for document in typical]}
        for (topic, nearest, members), typical in zip(found, census.typical.by_topic(), strict=True)
    ]
    if as_json:
        print(json.dumps(entries, indent=2))
    else:
        show("\n\n".join(_in_words(entry, census) for entry in entries))
    if census.outliers:
        say(f"Documents that fit no topic: {census.outliers:,} of {census.documents:,}.")


def _in_words(entry: dict[str, Any], census: Census) -> str:
    topics = census.model.topic_model.listing
    topic = topics[entry["number"]]
    figures = [f"size {topic.size:.1%}", f"NPMI {topic.coherence:.2f}"]
    if topic.stability is not None:
        figures.insert(1, f"stability {topic.stability:.2f}")
    lines = [f"words: {' '.join(topic.words)}"]
    if topic.labels:
        lines.append("labels: " + ", ".join(f"{label} {share:.0%}" for label, share in topic.labels))
    if entry["nearest"] is not None:
        lines.append(f"nearest: #{entry['nearest']} {topics[entry['nearest']].name}")
    if census.documents:
        lines.append(f"documents: {entry['documents']:,} ({census.shares[topic.number]:.1%})")
    for document in entry["typical"][:_PRINTED_DOCUMENTS]:
        lines.append(
            f"row {document['row'] + 1}: {excerpt(document['text'], _PRINTED_LENGTH, census.model.fields)}"
        )
    heading = f"#{topic.number} {topic.name}  ({', '.join(figures)})"
    return heading + "\n" + textwrap.indent("\n".join(lines), "    ")
