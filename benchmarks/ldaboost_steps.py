"""What each step of LDABoost contributes, and how its variants do on short text."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import SHORT, Split, names, splits
from benchmarks.tables import markdown, score
from topicboost import LDA, LDABoostClassifier
from topicboost.corpus.from_python import corpus_of
from topicboost.ldaboost.adaboost import adaboost
from topicboost.ldaboost.cute_integration import RULES, integrate, rules_of
from topicboost.ldaboost.naive_bayes import NaiveBayes, TrainingSet
from topicboost.ldaboost.samples import sample_of
from topicboost.ldaboost.selection import select_topics
from topicboost.ldaboost.severity import MutualInformation, flat_information
from topicboost.parallel.blas import single_threaded_blas
from topicboost.text.documents import as_documents

NEEDS = ("20news", "ohsumed", "reuters52", "thucnews_titles", "russian_intents")
SEEDS, LEARNERS = 3, 10
ALL_STEPS = "all steps"
VARIANTS = {
    "LDABoost": {},
    "LDABoost.1": {"topic_model": "passthrough"},
    "LDABoost.2": {"combine": "adaboost"},
    "one learner": {"n_learners": 1},
}


class UnguidedLDA(LDA):
    """The paper's LDA, which never sees a label."""

    def fit_shards(self, counts: Any, groups: Any = None) -> Any:
        return super().fit_shards(counts)


def run(corpora: Path) -> str:
    data = {name: splits(corpora, name) for name in NEEDS}
    return "\n\n".join(
        [
            _short_text(corpora),
            _ablations("default topics", None, data),
            _ablations("topics without labels", UnguidedLDA(100, max_iter=50), data),
        ]
    )


def _short_text(corpora: Path) -> str:
    rows = []
    for name in (name for name in SHORT if name in names(corpora)):
        train, test = splits(corpora, name)
        corpus = corpus_of(*train)
        fits = (LDABoostClassifier(**settings)._fit_corpus(corpus) for settings in VARIANTS.values())
        rows.append((name, *(score(fit.score(*test)) for fit in fits)))
    return markdown(("test accuracy on short text", *VARIANTS), rows)


def _ablations(title: str, topic_model: LDA | None, data: dict[str, tuple[Split, Split]]) -> str:
    cells, decided = defaultdict(list), Counter[str]()
    for train, test in data.values():
        corpus, by_step = corpus_of(*train), defaultdict(list)
        test_tokens = corpus.tokenizer.tokenize(as_documents(test.fields))
        for seed in range(SEEDS):
            seeded = topic_model and topic_model.set_params(random_state=seed)
            classifier = LDABoostClassifier(topic_model=seeded, random_state=seed)._fit_corpus(corpus)
            for step, predicted in _without_each_step(classifier, corpus, test_tokens, seed, decided).items():
                by_step[step].append(classifier.classes_[predicted])
        full, truth = np.array(by_step.pop(ALL_STEPS)), np.array(test.labels, object)
        cells[ALL_STEPS].append(score(np.mean(full == truth)))
        for step, predicted in by_step.items():
            points = 100 * (np.mean(predicted == truth) - np.mean(full == truth))
            change = f"{round(points, 1) + 0:+.1f}".replace("-", "−")
            cells[step].append(f"{change} ({np.mean(predicted != full):.1%})")
    table = markdown((title, *data), [(step, *row) for step, row in cells.items()])
    fits = SEEDS * len(data)
    shares = ", ".join(f"{rule} {decided[rule] / (fits * LEARNERS):.0%}" for rule in RULES)
    return f"{table}\n\nFinal weights by rule: {shares}. {decided['restart']} of the {fits} fits restarted."


def _without_each_step(
    classifier: LDABoostClassifier, corpus: Any, test_tokens: Any, seed: int, decided: Counter[str]
) -> dict[str, np.ndarray]:
    """The test documents' classes, all from the classifier's own topics. `decided` counts Fig. 8's rules."""
    part, levelled = corpus.deal(0).only(), classifier.model_.scorers[0].features
    flat = replace(levelled, slot_weights=np.ones_like(levelled.slot_weights))

    def counts(features: Any, select: bool = True) -> tuple[TrainingSet, np.ndarray]:
        train, test = sample_of(part, features), features.counts(test_tokens).data.reshape(-1, features.width)
        kept = select_topics(train) if select else slice(None)
        return train._replace(counts=train.counts[:, kept]), test[:, kept]

    def boosted(train: TrainingSet, test: np.ndarray, severity: bool = True, **settings: int) -> np.ndarray:
        information = MutualInformation(train) if severity else flat_information
        integration = integrate(train, LEARNERS, information, seed, **settings)
        return integration.vote(train, integration.weights).predict(test)

    with single_threaded_blas():
        train, test = counts(levelled)
        done = integrate(train, LEARNERS, MutualInformation(train), seed)
        decided.update(RULES[rule] for rule in rules_of(done.forward.weights, done.reverse.weights))
        decided["restart"] += done.attempts > 1
        return {
            ALL_STEPS: done.vote(train, done.weights).predict(test),
            "no topic selection": boosted(*counts(levelled, select=False)),
            "no levels": boosted(*counts(flat)),
            "no severity": boosted(train, test, severity=False),
            "no restart": boosted(train, test, attempts=1),
            "no rules: always the mean": done.vote(
                train, done.forward.weights + done.reverse.weights
            ).predict(test),
            "equal weights": done.vote(train, np.ones(LEARNERS)).predict(test),
            "AdaBoost (LDABoost.2)": adaboost(train, LEARNERS).predict(test),
            "one learner": NaiveBayes.fit(train).predict(test),
        }
