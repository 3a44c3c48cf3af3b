import numpy as np
import pytest
from corpus import THEMES, documents

from topicboost import TopicBoostClassifier, load
from topicboost.text.documents import as_documents

TEXTS, LABELS = documents()
NEW = documents(seed=1)


def fit(texts, labels, pool):
    return TopicBoostClassifier().fit(texts + pool, labels + [None] * len(pool))


def uses_pool(classifier):
    return "self-training" in classifier.model_.about["members"]


def test_unlabelled_rows_teach_words_that_no_labelled_row_has():
    texts = ["rose tulip", "compost rose", "oven flour", "butter oven", "orbit comet", "rocket orbit"]
    labels = ["garden"] * 2 + ["kitchen"] * 2 + ["space"] * 2
    helped = TopicBoostClassifier().fit(texts + TEXTS, labels + [None, float("nan"), ""] * 40)
    assert helped.predict(["mulch hedge", "ladle broth", "nebula probe"]).tolist() == list(THEMES)
    assert helped.score(*NEW) > max(0.95, fit(texts, labels, []).score(*NEW))
    assert uses_pool(helped)


def test_a_pool_that_one_class_floods_is_not_used():
    flood = [text for text, label in zip(*documents(900, seed=2), strict=True) if label == "garden"]
    flooded = fit(TEXTS[:30], LABELS[:30], flood)
    assert not uses_pool(flooded)
    alone = fit(TEXTS[:30], LABELS[:30], [])
    assert flooded.predict_proba(NEW[0]) == pytest.approx(alone.predict_proba(NEW[0]), abs=1e-3)


def test_a_word_that_is_common_only_in_the_pool_keeps_its_weight():
    def idf_of_rose(flood):
        model = fit(TEXTS[:30], LABELS[:30], flood).model_
        features = model.scorers[0].features
        return features.idf[features.matrix(model.tokenizer.tokenize(as_documents(["rose"]))).indices.min()]

    assert idf_of_rose([f"{text} rose" for text in documents(300, seed=2)[0]]) == idf_of_rose([]) > 2


def test_a_pool_whose_clusters_cut_across_the_labels_is_not_used():
    """In the pool, the words of each theme keep company with those of both others."""
    words = np.array(list(THEMES.values()))
    random = np.random.default_rng(0)
    pool = [" ".join(random.choice(words[:, number % 4 :: 4].ravel(), 12)) for number in range(900)]
    texts, labels = documents(45, own=0.25)
    misled = fit(texts, labels, pool)
    assert not uses_pool(misled)
    assert misled.score(*NEW) >= fit(texts, labels, []).score(*NEW)


@pytest.fixture(scope="module")
def hard():
    """Texts that are often misjudged, and whose rare words a model can learn by heart."""
    texts, labels = documents(2400, own=0.12, length=10)
    random = np.random.default_rng(0)
    rare = ["".join(letters) for letters in random.choice(list("bcdfghklmnpst"), (2500, 6))]
    texts = [f"{text} {' '.join(random.choice(rare, 8))}" for text in texts]
    return fit(texts[:150], labels[:150], texts[150:1500]), texts, labels


def test_a_model_is_no_surer_of_its_pool_than_of_new_rows(hard):
    fitted, texts, _ = hard
    in_pool, new = (fitted.predict_proba(own).max(axis=1).mean() for own in (texts[150:1500], texts[1500:]))
    assert fitted.model_.guessed.damping < 1
    assert in_pool == pytest.approx(new, abs=0.04)


def test_a_pool_row_keeps_its_answer_in_the_file_and_its_evidence_adds_up(hard, tmp_path):
    fitted, texts, _ = hard
    fitted.save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert (model.predict_proba(texts[200:220]) == fitted.predict_proba(texts[200:220])).all()
    why = model.explain(texts[200])
    assert why.baseline + sum(word.weight for word in why.words) == pytest.approx(why.score, abs=1e-3)
