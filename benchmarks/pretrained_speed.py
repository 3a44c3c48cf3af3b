"""Prediction with an encoder, beside sentence-transformers with the same one and logistic regression."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import torch_peers
from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown, score, timed
from topicboost import Model, TopicBoostClassifier
from topicboost.pretrained.defaults import ENGLISH, MULTILINGUAL

NEEDS = ("clinc150",)


def predicting(model: Model, test: Split) -> tuple[float, float]:
    """The accuracy and the seconds, with no vector remembered from an earlier run."""

    def predict() -> list[str]:
        if model.encoder is not None:
            model.encoder.forget()
        return model.predict(test.strings)

    predicted, seconds = timed(predict)
    return test.accuracy(predicted), seconds


def whole_process(model: Model, test: Split) -> float:
    """The seconds that `topicboost predict` takes on ten rows."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model"))
        rows = Path(folder, "rows.jsonl")
        rows.write_text("\n".join(json.dumps({"text": text}) for text in test.strings[:10]))
        command = [sys.executable, "-m", "topicboost", "predict", path, rows]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True), 4)[1]


def run(corpora: Path) -> str:
    train, test = splits(corpora, "clinc150")
    drawn = train.draw(10, 0)
    few, rows = train.take(drawn), []
    for name in (ENGLISH.name, MULTILINGUAL.name):
        short_name = name.partition("/")[2]
        peer = torch_peers.ask("frozen", name=name, texts=few.strings, labels=few.labels, test=test.strings)
        rate = f"{len(test.labels) / peer['predicting']:,.0f}"
        rows.append(
            [f"sentence-transformers, {short_name}", score(test.accuracy(peer["predicted"])), rate, "", ""]
        )
        classifiers = {short_name: TopicBoostClassifier(pretrained=name).fit(few.fields, few.labels)}
        if name == ENGLISH.name:
            distilling = TopicBoostClassifier(pretrained=name, distil=True)
            classifiers["distilled from it"] = distilling.fit(train.fields, train.labels_of(drawn))
        for title, classifier in classifiers.items():
            accuracy, seconds = predicting(classifier.model_, test)
            speeds = f"{len(test.labels) / seconds:,.0f}", f"{peer['predicting'] / seconds:.1f}×"
            start = f"{whole_process(classifier.model_, test):.2f} s"
            rows.append([f"topicboost, {title}", score(accuracy), *speeds, start])
    header = ["clinc150, ten labels a class", "accuracy", "texts a second", "ratio", "`predict` on ten rows"]
    return markdown(header, rows)
