"""What `audit` finds beside cleanlab."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.corpora import Split, splits
from benchmarks.peers import spaced, tfidf
from benchmarks.tables import markdown, score
from topicboost import audit

NEEDS = ("20news", "sogou")
AUDITS = 3


def run(corpora: Path) -> str:
    found = [(name, *map(score, _audits(splits(corpora, name)[0]))) for name in NEEDS]
    return "\n\n".join(
        [
            "With 5% of the labels changed at random: the share of that many top rows that are changed ones, "
            f"mean of {AUDITS} draws.",
            markdown(("corpus", "`audit`", "cleanlab on TF-IDF and logistic regression"), found),
        ]
    )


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
