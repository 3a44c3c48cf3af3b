"""A corpus from users' files, read a chunk at a time so that the raw text is never held whole."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from topicboost import limits, progress
from topicboost.atomic import StrPath
from topicboost.corpus.corpus import PART_CHARACTERS, PART_DOCUMENTS, Corpus, Part, Summary, make_part
from topicboost.errors import SettingError
from topicboost.parallel.shards import Shards
from topicboost.tables import Columns, Source, describe_merges, merge_spellings, open_source
from topicboost.tables.columns import LabelNeed
from topicboost.text.documents import BODY, SUMMARY, TITLE, as_documents
from topicboost.text.lexicon import Lexicon


class Input(NamedTuple):
    source: Source
    labelled: bool = True  # False: ignore any labels that it has
    keep_text: bool = False


class InputSummary(NamedTuple):
    """What came of one input, beside its parts."""

    summaries: list[Summary]
    notes: list[str]


Reader = Callable[[Sequence[Input]], tuple[Shards[Part], list[InputSummary]]]


def open_inputs(
    paths: Sequence[StrPath],
    unlabelled: Sequence[StrPath] = (),
    chosen: Columns = Columns(),
    encoding: str | None = None,
    labels: LabelNeed = "required",
    sheet: str | None = None,
) -> list[Input]:
    """Open every input before any is read, so that a mistake shows at once. The first sets the columns."""
    if not paths:
        raise SettingError("Name at least one file or folder of documents.")
    first = open_source(paths[0], chosen, encoding=encoding, sheet=sheet, labels=labels)
    open_another = partial(open_source, encoding=encoding, sheet=sheet, trained=first.columns)
    return [
        Input(first),
        *(Input(open_another(path, chosen, labels=labels)) for path in paths[1:]),
        *(
            Input(open_another(path, replace(chosen, label=None), labels="none"), False)
            for path in unlabelled
        ),
    ]


def read_input(given: Input) -> tuple[list[Part], InputSummary]:
    parts, summaries, lexicon = [], [], Counter[str]()
    with progress.step(f"Reading {given.source.name}") as advance:
        for batch in given.source.batches(PART_CHARACTERS, PART_DOCUMENTS):
            rows = batch.labels if given.labelled and batch.labels else [()] * len(batch)
            limits.check_labels(len({label for row in rows for label in row}))
            labels = [row or None for row in rows]
            part, summary = make_part(as_documents(batch.fields), labels, keep_text=given.keep_text)
            parts.append(part)
            summaries.append(summary._replace(lexicon={}))
            lexicon = Counter(Lexicon(lexicon + Counter(summary.lexicon)).counts)
            advance(len(batch))
    # One lexicon for the whole input, so that what the driver holds does not grow with its length.
    summaries[:1] = [summary._replace(lexicon=lexicon) for summary in summaries[:1]]
    return parts, InputSummary(summaries, given.source.notes())


def read_here(inputs: Sequence[Input]) -> tuple[Shards[Part], list[InputSummary]]:
    read = [read_input(given) for given in inputs]
    return Shards(part for parts, _ in read for part in parts), [reading for _, reading in read]


def read_corpus(
    inputs: Sequence[Input], reader: Reader = read_here, keep_text: bool = False
) -> tuple[Corpus, list[str]]:
    """The corpus, and sentences that say what was read."""
    parts, readings = reader([given._replace(keep_text=keep_text) for given in inputs])
    summaries = [summary for reading in readings for summary in reading.summaries]
    spelling = merge_spellings(sum((Counter(summary.label_counts) for summary in summaries), Counter()))
    notes = [note for reading in readings for note in reading.notes] + describe_merges(spelling)
    corpus = Corpus.assemble(parts, summaries, spelling.__getitem__)
    columns = inputs[0].source.columns
    roles = [(columns.title, TITLE), (columns.abstract, SUMMARY), (columns.keywords, SUMMARY)]
    fields = [(name, part) for name, part in roles if name] + [(name, BODY) for name in columns.text]
    about = {"columns": columns.to_json()}
    return replace(corpus, fields=tuple(fields), about=about, has_text=keep_text), notes
