"""A corpus from users' files, read a chunk at a time so that the raw text is never held whole."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from topicboost import progress
from topicboost.corpus.building import PART_CHARACTERS, PART_DOCUMENTS, PartSummary, build_corpus, read_part
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import Part
from topicboost.parallel.shards import Shards
from topicboost.tables import Columns, Input, Source, describe_merges, merge_spellings
from topicboost.text.documents import BODY, SUMMARY, TITLE, as_documents


class InputTask(NamedTuple):
    """One input to read, in a form that can travel to a worker."""

    source: Source
    labelled: bool  # False: ignore any labels that it has
    keep_text: bool


class InputSummary(NamedTuple):
    """What came of one input, beside its parts."""

    summaries: list[PartSummary]
    notes: list[str]


Reader = Callable[[Sequence[InputTask]], tuple[Shards[Part], list[InputSummary]]]


def read_input(given: InputTask) -> tuple[list[Part], InputSummary]:
    """One input's parts, on whichever machine this runs."""
    parts, summaries = [], []
    with progress.step(f"Reading {given.source.name}") as advance:
        for batch in given.source.batches(PART_CHARACTERS, PART_DOCUMENTS):
            labels = batch.label_rows if given.labelled else [None] * len(batch)
            part, summary = read_part(as_documents(batch.fields), labels, keep_text=given.keep_text)
            parts.append(part)
            summaries.append(summary)
            advance(len(batch))
    return parts, InputSummary(summaries, given.source.notes())


def read_here(inputs: Sequence[InputTask]) -> tuple[Shards[Part], list[InputSummary]]:
    """The `Reader` that reads in this process."""
    read = [read_input(given) for given in inputs]
    return Shards(part for parts, _ in read for part in parts), [reading for _, reading in read]


def read_corpus(
    inputs: Sequence[Input], reader: Reader = read_here, keep_text: bool = False
) -> tuple[Corpus, list[str]]:
    """The corpus, and sentences that say what was read."""
    parts, readings = reader([InputTask(given.source, given.labelled, keep_text) for given in inputs])
    written: Counter[str] = Counter()
    for reading in readings:
        for summary in reading.summaries:
            written.update(summary.label_counts)
    spelling = merge_spellings(written, inputs[0].source.exact_labels)
    corpus, corrections = build_corpus(
        parts, [reading.summaries for reading in readings], spelling.__getitem__
    )
    notes = [
        *(note for reading in readings for note in reading.notes),
        *describe_merges(spelling),
        *corrections,
    ]
    multilabel = corpus.multilabel or any(given.labelled and given.source.multilabel for given in inputs)
    corpus = replace(corpus, multilabel=multilabel, has_text=keep_text)
    return with_columns(corpus, inputs[0].source.columns), notes


def with_columns(corpus: Corpus, columns: Columns) -> Corpus:
    """The corpus with the fields and the record of columns that a model keeps."""
    roles = [(columns.title, TITLE), (columns.abstract, SUMMARY), (columns.keywords, SUMMARY)]
    fields = [(name, part) for name, part in roles if name] + [(name, BODY) for name in columns.text]
    return replace(corpus, fields=tuple(fields), about={"columns": columns.to_json()})
