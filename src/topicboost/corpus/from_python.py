"""A corpus from texts and labels as Python programs hold them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from topicboost import progress
from topicboost.corpus.building import PART_CHARACTERS, PART_DOCUMENTS, build_corpus, read_part
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.label_rows import Row, classes_of, indicator_width, label_rows
from topicboost.errors import DataError, SettingError
from topicboost.parallel.shards import Shards
from topicboost.text.column_names import is_label_name
from topicboost.text.documents import as_documents, as_list, column_names

_PART_DOCUMENTS = 4 * PART_DOCUMENTS  # Unlike a file's rows, these texts are in memory already.


def corpus_of(
    texts: Any,
    labels: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
    keep_text: bool = False,
) -> Corpus:
    """The corpus of `texts`. With `keep_text`, it keeps each text's opening beside its tokens."""
    documents = as_documents(texts)
    rows, multilabel = label_rows([None] * len(documents) if labels is None else labels)
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    _refuse_label_column(texts, rows)
    classes_of(rows)  # which refuses labels that cannot be sorted
    weights = _weights(rows, sample_weight, class_weight)
    if not weights.all():
        kept = np.flatnonzero(weights).tolist()
        documents, rows, weights = documents.take(kept), [rows[row] for row in kept], weights[kept]

    parts, summaries, start = [], [], 0
    with progress.step("Reading the words", len(documents)) as advance:
        for batch in documents.batches(PART_CHARACTERS, _PART_DOCUMENTS):
            end = start + len(batch)
            part, summary = read_part(batch, rows[start:end], weights[start:end], keep_text)
            parts.append(part)
            summaries.append(summary)
            start = end
            advance(len(batch))
    counts = summaries[0].label_counts
    for column in range(indicator_width(labels)):  # A column that is never set is a class all the same.
        counts.setdefault(column, 0)
    corpus, _ = build_corpus(Shards(parts), [summaries])
    return replace(corpus, multilabel=multilabel, fields=documents.fields, has_text=keep_text)


def _refuse_label_column(texts: Any, rows: list[Row]) -> None:
    """A model that can read the answer among its fields would score perfectly and be useless."""
    names = column_names(texts) or []
    labelled = {number: row for number, row in enumerate(rows) if row} if len(names) > 1 else {}
    for name in names if labelled else ():
        cells = as_list(texts[name], "texts")
        is_copy = all(str(cells[number]) == str(row[0]) for number, row in labelled.items())
        if is_copy or (is_label_name(name) and _renames(cells, labelled)):
            raise DataError(f"The column {name!r} holds the labels. Pass only the columns that hold text.")


def _renames(cells: list[Any], labelled: Mapping[int, Row]) -> bool:
    """Whether the cells are the labels under other names, as when only `y` was turned into numbers."""
    pairs = {(str(cells[number]), row) for number, row in labelled.items()}
    return len(pairs) == len({cell for cell, _ in pairs}) == len({row for _, row in pairs})


def _weights(rows: list[Row], sample_weight: Any, class_weight: Any) -> np.ndarray:
    """Each document's weight, scaled so that the labelled ones average 1."""
    weights = np.ones(len(rows)) if sample_weight is None else np.array(sample_weight, np.float64)
    if weights.shape != (len(rows),):
        raise DataError(f"sample_weight must have one number for each of the {len(rows):,} texts.")
    if class_weight is not None:
        weights *= _class_weights(rows, class_weight)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("Weights must be finite and not negative.")
    is_labelled = np.array([row is not None for row in rows], bool)
    counted = weights[is_labelled & (weights > 0)]
    return weights / counted.mean() if len(counted) else weights


def _class_weights(rows: list[Row], class_weight: Any) -> list[float]:
    """For each document the mean weight of its labels, or that of all labels if it has none."""
    counts = Counter(label for row in rows for label in row or ())
    if isinstance(class_weight, Mapping):
        unknown = set(class_weight) - set(counts)
        if unknown and set(counts) - set(class_weight):  # Else it may be one fold that lacks a class.
            raise SettingError(f"class_weight names labels that the data lacks: {unknown}.")
        weight_of = {label: class_weight.get(label, 1) for label in counts}
    elif class_weight == "balanced":
        weight_of = {label: 1 / count for label, count in counts.items()}
    else:
        raise SettingError(f'class_weight must be None, "balanced" or a dict, not {class_weight!r}.')
    total = sum(weight_of[label] * count for label, count in counts.items())
    usual = total / counts.total() if counts else 1
    return [sum(map(weight_of.__getitem__, row)) / len(row) if row else usual for row in rows]
