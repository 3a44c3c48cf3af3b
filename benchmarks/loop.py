"""What `suggest` gains over random choice, and what `audit` finds beside cleanlab."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.corpora import Split, splits
from benchmarks.peers import spaced, tfidf
from benchmarks.tables import markdown, score
from topicboost import TopicBoostClassifier, audit, suggest

DRAWS, BATCHES, BATCH = 5, 3, 100
AUDITS = 3


def run(corpora: Path) -> str:
    gains = []
    for name in ("20news", "ag_news"):
        train, test = splits(corpora, name)
        for pool in (False, True):
            chosen, random = (
                np.mean([_label_in_batches(train, test, seed, by_model, pool) for seed in range(DRAWS)])
                for by_model in (True, False)
            )
            learning = "labelled and unlabelled rows" if pool else "labelled rows"
            gains.append((name, learning, score(chosen), score(random), f"{100 * (chosen - random):+.1f}"))
    found = [(name, *map(score, _audits(splits(corpora, name)[0]))) for name in ("20news", "sogou")]
    return "\n\n".join(
        [
            f"Accuracy from five labels a class and {BATCHES} batches of {BATCH}, mean of {DRAWS} draws.",
            markdown(("corpus", "trained on", "`suggest`", "random", "points"), gains),
            "With 5% of the labels changed at random: the share of that many top rows that are changed ones, "
            f"mean of {AUDITS} draws.",
            markdown(("corpus", "`audit`", "cleanlab on TF-IDF and logistic regression"), found),
        ]
    )


def _label_in_batches(train: Split, test: Split, seed: int, by_model: bool, pool: bool) -> float:
    rows, random = train.draw(5, seed), np.random.default_rng(seed)

    def fit() -> TopicBoostClassifier:
        few = train.take(rows)
        return TopicBoostClassifier().fit(*((train.fields, train.labels_of(rows)) if pool else few))

    for _ in range(BATCHES):
        if by_model:
            rows += [found.row for found in suggest(fit(), train.fields, train.labels_of(rows), n=BATCH)]
        else:
            rows += random.choice(np.setdiff1d(range(len(train.labels)), rows), BATCH, replace=False).tolist()
    return test.accuracy(fit().predict(test.fields))


def _audits(train: Split) -> np.ndarray:
    from cleanlab.rank import get_label_quality_scores

    features, found = tfidf(train, min_df=2).fit_transform(spaced(train)), []
    for seed in range(AUDITS):
        labels, changed = train.mislabelled(seed)
        ours = [suspect.row for suspect in audit(train.fields, labels, n=len(changed))]
        regression = LogisticRegression(max_iter=200)
        probabilities = cross_val_predict(regression, features, labels, method="predict_proba")
        theirs = np.argsort(get_label_quality_scores(labels, probabilities))
        found.append([np.isin(changed, rows[: len(changed)]).mean() for rows in (ours, theirs)])
    return np.mean(found, axis=0)
