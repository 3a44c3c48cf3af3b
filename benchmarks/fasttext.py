"""fastText at the better of two settings, beside us. It takes minutes, and so has a section of its own."""

from functools import partial
from pathlib import Path

from benchmarks.accuracy import OURS, TOOLS, measure
from benchmarks.corpora import names, splits
from benchmarks.peers import FastText
from benchmarks.tables import markdown, score, timed

CORPORA = ("20news", "ag_news", "ohsumed", "reuters52")
SETTINGS = {"words": {}, "pairs": {"wordNgrams": 2, "dim": 50}}


def run(corpora: Path) -> str:
    accuracies, times = [], []
    for name in (name for name in CORPORA if name in names(corpora)):
        train, test = splits(corpora, name)
        ours = measure(TOOLS[OURS], train, test)
        train_lines, tokenising_train = timed(partial(FastText.lines, train), 0)
        test_lines, tokenising_test = timed(partial(FastText.lines, test), 0)
        accuracy, training, predicting = {}, {}, {}
        for setting, options in SETTINGS.items():
            model = FastText(train_lines, train.labels, **options)
            predicted, predicting[setting] = timed(partial(model.predict, test_lines), 0.5)
            accuracy[setting], training[setting] = test.accuracy(predicted), model.training_seconds
        better = max(accuracy, key=accuracy.__getitem__)
        accuracies.append(
            (
                name,
                score(test.accuracy(ours.predicted)),
                f"{score(accuracy[better])} ({better})",
                ours.speedup(training[better], predicting[better]),
                ours.speedup(min(training.values()), min(predicting.values())),
            )
        )
        pairs = [
            (ours.training, ours.predicting),
            *((training[setting], predicting[setting]) for setting in SETTINGS),
            (tokenising_train, tokenising_test),
        ]
        times.append((name, *(f"{first:.2f} / {second:.3f}" for first, second in pairs)))
    ratios = ("times as fast to train / to predict as that setting", "as its faster setting")
    peers = (f"fastText, {setting}, {FastText.EPOCHS} epochs" for setting in SETTINGS)
    return "\n\n".join(
        [
            markdown(("test accuracy", OURS, "fastText, the better setting", *ratios), accuracies),
            markdown(("seconds to train / to predict", OURS, *peers, "our tokenising for fastText"), times),
        ]
    )
