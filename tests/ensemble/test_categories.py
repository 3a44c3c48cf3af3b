import numpy as np
import pytest
from corpus import THEMES, documents
from sklearn.base import clone

from topicboost import TopicBoostClassifier
from topicboost.errors import DataError, SettingError

TEXTS, LABELS = documents(240)
NEW = documents(seed=1)
KEYWORDS = {name: words[:2] for name, words in THEMES.items()}


@pytest.mark.parametrize(
    "categories", [KEYWORDS, {name: " ".join(words) for name, words in KEYWORDS.items()}]
)
def test_keywords_or_a_description_stand_in_for_labels(categories):
    fitted = clone(TopicBoostClassifier(categories=categories)).fit(TEXTS)
    assert fitted.score(*NEW) > 0.95
    assert fitted.held_out_.estimate is None


def test_names_alone_are_split_into_words():
    names = ["rose_tulip", "OvenFlour", "orbit/rocket"]
    fitted = TopicBoostClassifier(categories=names).fit(TEXTS, [None] * len(TEXTS))
    assert fitted.predict(["mulch hedge", "ladle broth", "nebula probe"]).tolist() == names


def test_confidences_are_modest_when_nothing_can_check_them():
    fitted = TopicBoostClassifier(categories=["today", "again", "quite"]).fit(TEXTS)
    assert fitted.predict_proba(NEW[0]).max(axis=1).mean() < 0.65


def test_a_category_without_rows_joins_the_labels_whatever_its_case():
    labels = [None if label == "space" or row > 60 else label for row, label in enumerate(LABELS)]
    categories = {"Garden": None, "space": ["orbit", "rocket", "comet"]}
    fitted = TopicBoostClassifier(categories=categories).fit(TEXTS, labels)
    assert fitted.classes_.tolist() == list(THEMES)
    assert np.mean(fitted.predict(NEW[0][2::3]) == "space") > 0.9


@pytest.mark.parametrize("categories", ["garden", 3, [""], [None], {"a": [1]}, {1: [], 2: []}])
def test_bad_categories_get_a_clear_error(categories):
    with pytest.raises(SettingError, match=r"categor|keywords"):
        TopicBoostClassifier(categories=categories).fit(TEXTS)


def test_labels_are_required_without_categories():
    with pytest.raises(DataError, match="requires y"):
        TopicBoostClassifier().fit(TEXTS)
