"""Whether the report notices a class that the model never saw, and makes it the largest group."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown
from topicboost import TopicBoostClassifier
from topicboost.report.change import UnfamiliarRows
from topicboost.report.survey import Survey
from topicboost.text.documents import as_documents

WITH_A_NEW_CLASS = ("stackoverflow", "20news")
UNCHANGED = ("stackoverflow", "clinc150", "ag_news", "20news")
NEEDS = UNCHANGED
CLASSES = 5  # Every fourth of the twenty, in alphabetical order.
OTHERS_FOR_EACH_NEW_ROW = 4


def run(corpora: Path) -> str:
    changed = []
    for name in WITH_A_NEW_CLASS:
        train, test = splits(corpora, name)
        classes = sorted(set(train.labels))
        for left_out in classes[:: len(classes) // CLASSES]:
            changed.append((name, left_out, *_with_a_new_class(train, test, left_out)))
    unchanged = []
    for name in UNCHANGED:
        train, test = splits(corpora, name)
        unchanged.append((name, *_verdict(_unfamiliar_rows(train, test))))
    return "\n\n".join(
        [
            "One class is left out of training, and makes up a fifth of the new file.",
            markdown(
                (
                    "corpus",
                    "class left out",
                    "unfamiliar",
                    "announced",
                    "largest group",
                    "its commonest class",
                ),
                changed,
            ),
            "The test files as they are.",
            markdown(("corpus", "unfamiliar", "announced"), unchanged),
        ]
    )


def _with_a_new_class(train: Split, test: Split, left_out: Any) -> tuple[str, ...]:
    is_new = np.array(test.labels) == left_out
    others = np.flatnonzero(~is_new)[: OTHERS_FOR_EACH_NEW_ROW * is_new.sum()]
    new_file = test.take(sorted([*np.flatnonzero(is_new), *others]))
    rows = _unfamiliar_rows(train.take(np.flatnonzero(np.array(train.labels) != left_out)), new_file)
    largest = rows.groups()[0]
    [(leader, count)] = Counter(new_file.labels[case.row] for case in largest.cases).most_common(1)
    name = largest.name or "(no common theme)"
    return *_verdict(rows), name, f"{leader} ({count / len(largest.cases):.0%})"


def _unfamiliar_rows(train: Split, new_file: Split) -> UnfamiliarRows:
    survey = Survey(TopicBoostClassifier().fit(*train).model_)
    survey.add(as_documents(new_file.fields), [None] * len(new_file.labels))
    return survey.unfamiliar


def _verdict(rows: UnfamiliarRows) -> tuple[str, str]:
    return f"{rows.tally.share:.1%}", "yes" if rows.tally.changed else "no"
