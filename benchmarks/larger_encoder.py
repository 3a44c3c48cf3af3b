"""What a larger encoder, chosen by name, gains and costs on clinc150 with ten labels a class."""

import time
from pathlib import Path

import numpy as np

from benchmarks.corpora import splits
from benchmarks.pretrained import DRAWS, PER_CLASS, ours
from benchmarks.tables import markdown, score
from topicboost.pretrained import open_encoder
from topicboost.pretrained.defaults import ENGLISH

NEEDS = ("clinc150",)
LARGER = "sentence-transformers/all-mpnet-base-v2"


def run(corpora: Path) -> str:
    train, test = splits(corpora, "clinc150")
    draws = [train.take(train.draw(PER_CLASS, seed)) for seed in range(DRAWS)]
    accuracies, seconds = {}, {}
    for name in (ENGLISH.name, LARGER):
        encoder = open_encoder(name)
        encoder.forget()
        started = time.process_time()
        encoder.encode(test.strings)
        seconds[name] = time.process_time() - started
        accuracies[name] = np.mean([ours(few, few.labels, test, pretrained=encoder) for few in draws])
    rows = (
        [f"`{name}`", score(accuracy), f"{seconds[name] / seconds[ENGLISH.name]:.0f}×"]
        for name, accuracy in accuracies.items()
    )
    return markdown(["clinc150, ten labels a class", "accuracy", "processor time to encode"], rows)
