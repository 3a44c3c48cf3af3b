"""Training on ten labels a class, beside SetFit with the same encoder.

SetFit trains on every pair of labelled texts, so its time grows with the square of their number. The corpus
is therefore the one with the fewest classes, which is where SetFit's time compares best with ours.
"""

from pathlib import Path

from benchmarks import torch_peers
from benchmarks.corpora import splits
from benchmarks.tables import markdown, score, timed
from topicboost import TopicBoostClassifier
from topicboost.pretrained import open_encoder
from topicboost.pretrained.defaults import ENGLISH

NEEDS = ("ag_news",)
_TEST_STEP = 4  # SetFit would take a minute more to predict every test row.


def run(corpora: Path) -> str:
    train, test = splits(corpora, NEEDS[0])
    few = train.take(train.draw(10, 0))
    test = test.take(range(0, len(test.labels), _TEST_STEP))
    encoder = open_encoder(ENGLISH.name)  # Neither tool is timed while it loads the encoder.

    def fit() -> TopicBoostClassifier:
        encoder.forget()
        return TopicBoostClassifier(pretrained=encoder).fit(few.fields, few.labels)

    fit()  # so that the kernels are loaded
    classifier, seconds = timed(fit)
    peer = torch_peers.ask(
        "fine_tuned", name=ENGLISH.name, texts=few.strings, labels=few.labels, test=test.strings
    )
    accuracy = test.accuracy(classifier.predict(test.fields))
    rows = [
        ["SetFit", score(test.accuracy(peer["predicted"])), f"{peer['training']:.0f} s", ""],
        ["topicboost", score(accuracy), f"{seconds:.2f} s", f"{peer['training'] / seconds:.0f}×"],
    ]
    return markdown([f"{NEEDS[0]}, ten labels a class", "accuracy", "training", "ratio"], rows)
