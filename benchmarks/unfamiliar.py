"""How many new and familiar rows are marked as unfamiliar, and what marking costs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown, timed
from topicboost import LDABoostClassifier, Model, TopicBoostClassifier, read
from topicboost.model.change import UnfamiliarTally

NEEDS = ("clinc150", "stackoverflow", "ag_news", "reuters90")
_HARD_ROWS = 200


def tally(model: Model, texts: Any) -> UnfamiliarTally:
    counted = UnfamiliarTally(model.familiarity)
    counted.add(answer.unfamiliar for answer in model.answer(texts))
    return counted


def out_of_scope(corpora: Path, pretrained: Any = "auto") -> str:
    train, test = splits(corpora, "clinc150")
    others = read(corpora / "clinc150" / "out_of_scope.jsonl.gz").texts
    rows = []
    for name, encoder in (("without an encoder", None), ("`--pretrained auto`", pretrained)):
        model = TopicBoostClassifier(pretrained=encoder).fit(train.fields, train.labels).model_
        rows.append([name, f"{tally(model, others).share:.1%}", _marked(model, test)])
    return markdown(["clinc150", "out-of-scope rows marked", "test rows marked"], rows)


def trainings(train: Split) -> dict[str, Model]:
    """A model for each way in which the held-out rows could misplace the cut."""

    def fitted(labels: list[Any], **settings: Any) -> TopicBoostClassifier:
        return TopicBoostClassifier(**settings).fit(train.fields, labels)

    drawn = train.draw(10, 0)
    few, alone = fitted(train.labels_of(drawn)), train.take(drawn)
    hardest = few.predict_proba(train.fields).max(axis=1).argsort()[:_HARD_ROWS].tolist()
    classifiers = {
        "all labels": fitted(train.labels),
        "all labels, LDABoost": LDABoostClassifier().fit(train.fields, train.labels),
        "ten labels a class, no other rows": TopicBoostClassifier().fit(alone.fields, alone.labels),
        "ten labels a class, the rest unlabelled": few,
        f"the same, and the {_HARD_ROWS} hardest rows labelled": fitted(train.labels_of(drawn + hardest)),
        "names only, the rest unlabelled": fitted(
            train.labels_of([]), categories={name: [] for name in sorted(set(train.labels))}
        ),
    }
    return {name: classifier.model_ for name, classifier in classifiers.items()}


def run(corpora: Path) -> str:
    marked: dict[str, list[str]] = {}
    costs = []
    for name in NEEDS[:3]:
        train, test = splits(corpora, name)
        models = trainings(train)
        for training, model in models.items():
            marked.setdefault(training, []).append(_marked(model, test))
        costs.append([name, *_costs(models["all labels"], test)])
    train, test = splits(corpora, "reuters90")
    multilabel = TopicBoostClassifier().fit(train.fields, train.labels).model_
    tables = [
        out_of_scope(corpora),
        markdown(["test rows marked, after training with", *NEEDS[:3]], ([a, *b] for a, b in marked.items())),
        f"On reuters90, which is multi-label, {_marked(multilabel, test)} of the test rows are marked.",
        markdown(["time that marking adds to `answer`", "the test file at once", "one text a call"], costs),
    ]
    return "\n\n".join(tables)


def _marked(model: Model, test: Split) -> str:
    counted = tally(model, test.fields)
    return f"{counted.share:.1%}" + " (announced)" * counted.changed


def _costs(model: Model, test: Split) -> list[str]:
    singles = [[text] for text in test.strings[:1_000]]

    def seconds(own: Model) -> list[float]:
        whole = timed(lambda: own.answer(test.fields))[1]
        return [whole, timed(lambda: [own.answer(single) for single in singles])[1]]

    pairs = zip(seconds(model), seconds(replace(model, familiarity=None)), strict=True)
    return [f"{marking / plain - 1:+.0%}" for marking, plain in pairs]
