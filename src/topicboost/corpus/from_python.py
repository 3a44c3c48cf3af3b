"""A corpus from texts and labels as Python programs hold them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from topicboost import progress
from topicboost.corpus.building import PART_CHARACTERS, PART_DOCUMENTS, build_corpus, read_part
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.label_rows import Row, classes_of, is_indicator, label_rows
from topicboost.errors import DataError, SettingError
from topicboost.parallel.shards import Shards
from topicboost.text.documents import as_documents, as_list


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
    counts = Counter(label for row in rows for label in row or ())
    classes_of(rows)
    weights = _weights(rows, counts, sample_weight, class_weight)
    if not weights.all():
        kept = np.flatnonzero(weights).tolist()
        documents, rows, weights = documents.take(kept), [rows[row] for row in kept], weights[kept]
    parts, summaries, start = [], [], 0
    with progress.step("Reading the words", len(documents)) as advance:
        for batch in documents.batches(PART_CHARACTERS, PART_DOCUMENTS * 4):
            end = start + len(batch)
            part, summary = read_part(batch, rows[start:end], weights[start:end], keep_text)
            parts.append(part)
            summaries.append(summary)
            start = end
            advance(len(batch))
    if is_indicator(labels):  # A column that is never set is a class all the same.
        counted = summaries[0].label_counts
        summaries[0] = summaries[0]._replace(
            label_counts=counted | {c: 0 for c in range(labels.shape[1]) if c not in counted}
        )
    corpus, _ = build_corpus(Shards(parts), [summaries])
    return replace(corpus, multilabel=multilabel, fields=documents.fields, has_text=keep_text)


def _refuse_label_column(texts: Any, rows: list[Row]) -> None:
    """A model that can read the answer among its fields would score perfectly and be useless."""
    labelled = [(number, row) for number, row in enumerate(rows) if row]
    for name in getattr(texts, "columns", ()) if labelled and len(getattr(texts, "columns", ())) > 1 else ():
        cells = as_list(texts[name], "texts")
        if all(str(cells[number]) == str(row[0]) for number, row in labelled):
            raise DataError(f"The column {name!r} holds the labels. Pass only the columns that hold text.")


def _weights(rows: list[Row], counts: Counter[Any], sample_weight: Any, class_weight: Any) -> np.ndarray:
    """Each document's weight, scaled so that the labelled ones average 1."""
    weights = np.ones(len(rows)) if sample_weight is None else np.array(sample_weight, np.float64)
    if weights.shape != (len(rows),):
        raise DataError(f"sample_weight must have one number for each of the {len(rows):,} texts.")
    if isinstance(class_weight, Mapping):
        if set(class_weight) - set(counts) and set(counts) - set(class_weight):
            raise SettingError(
                f"class_weight names labels that the data lacks: {set(class_weight) - set(counts)}."
            )
    elif class_weight == "balanced":
        class_weight = {label: 1 / count for label, count in counts.items()}
    elif class_weight is not None:
        raise SettingError(f'class_weight must be None, "balanced" or a dict, not {class_weight!r}.')
    if class_weight:
        usual = sum(class_weight.get(label, 1) * count for label, count in counts.items()) / max(
            counts.total(), 1
        )
        weights *= [
            sum(class_weight.get(label, 1) for label in row) / len(row) if row else usual for row in rows
        ]
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("Weights must be finite and not negative.")
    counted = weights[(weights > 0) & np.array([row is not None for row in rows], bool)]
    return weights / counted.mean() if len(counted) else weights
