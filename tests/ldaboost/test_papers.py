"""The two papers' methods on public corpora, and the rule for verdicts on their claims."""

import numpy as np
import pytest

from benchmarks.claims import Interval, accuracy, lead
from benchmarks.corpora import splits
from benchmarks.svdlda_paper import classify, read_task
from topicboost import SVDLDA, LDABoostClassifier
from topicboost.parallel.shards import Shards


@pytest.mark.parametrize(("name", "floor"), [("thucnews_titles", 0.81), ("stackoverflow", 0.79)])
def test_ldaboost_on_short_text(shared, name, floor):
    train, test = splits(shared / "corpora", name)
    assert LDABoostClassifier().fit(*train).score(*test) >= floor


def test_svd_lda_is_within_a_point_of_lda_at_the_papers_rank(shared):
    task = read_task(shared / "corpora")
    start = Shards([task.train]), Shards([task.train_classes])
    with_svd, without = (
        accuracy(task.test_classes, classify(SVDLDA(5, rank=rank).fit_shards(*start), task))
        for rank in (700, None)
    )
    assert with_svd >= without - 0.01


@pytest.mark.parametrize(
    ("mean", "margin", "verdict"),
    [(3, 2, "yes"), (1, 4, "not shown"), (1, 2, "no"), (-3, 1, "no"), (2, 1, "no, a smaller gain")],
)
def test_a_verdict_is_no_only_if_the_interval_excludes_the_claim(mean, margin, verdict):
    assert Interval(mean, margin).verdict(claimed=4) == verdict


def test_an_interval_covers_the_luck_of_the_test_documents():
    truth = np.zeros(400, int)
    half_right = np.tile(np.arange(400) % 2, (3, 1))
    gap = lead(truth, np.tile(truth, (3, 1)), half_right, accuracy)
    assert gap == pytest.approx((50, 1.96 * 50 / np.sqrt(400)), rel=0.1)
