import multiprocessing
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from corpus import documents, tagged
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer
from sklearn.utils.estimator_checks import check_estimator

from topicboost import LDA, LSA, PLSA, SVDLDA, LDABoostClassifier, TopicBoostClassifier
from topicboost.errors import DataError, LimitError, MissingTextWarning, SettingError
from topicboost.model.contents import to_bytes

TEXTS, LABELS = documents()
NEW = documents(60, seed=1)


@pytest.fixture(params=[TopicBoostClassifier, LDABoostClassifier])
def kind(request):
    return request.param


@pytest.mark.filterwarnings("ignore:Can.t test estimator")
def test_scikit_learn_conventions(kind):
    check_estimator(kind(), on_skip=None)
    fitted = kind(random_state=3).fit(TEXTS, LABELS)
    assert clone(fitted).get_params() == fitted.get_params()
    assert not hasattr(clone(fitted), "classes_")
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(TEXTS) == fitted.predict_proba(TEXTS)).all()
    assert make_pipeline(FunctionTransformer(list), kind()).fit(TEXTS, LABELS).score(*NEW) > 0.95
    assert cross_val_score(kind(), TEXTS, LABELS, cv=2, scoring="neg_log_loss").min() > -0.6
    search = GridSearchCV(kind(topic_model=LDA(max_iter=20)), {"topic_model__n_components": [3, 6]}, cv=2)
    assert search.fit(pd.Series(TEXTS), LABELS).best_score_ > 0.9


@pytest.mark.parametrize(
    "container", [tuple, np.array, pd.Series, pl.Series, lambda values: pd.DataFrame({"x": values})]
)
def test_any_sequence_gives_the_same_model(container, default_model):
    fitted = TopicBoostClassifier().fit(container(TEXTS), container(LABELS))
    assert (fitted.predict_proba(container(TEXTS)) == default_model.predict_proba(TEXTS)).all()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_is_read_by_the_names_that_it_was_trained_on(frame):
    fields = {"Subject": [text[:20] for text in TEXTS], "body": TEXTS}
    fitted = TopicBoostClassifier().fit(frame(fields), LABELS)
    wider = frame({"id": range(120), "BODY": TEXTS, "subject": fields["Subject"]})
    assert (fitted.predict_proba(wider) == fitted.predict_proba(fields)).all()
    with pytest.raises(DataError, match="need the columns"):
        fitted.predict(frame({"body": TEXTS}))
    with pytest.raises(DataError, match="holds the labels"):
        TopicBoostClassifier().fit(frame({**fields, "kind": LABELS}), LABELS)


def test_the_names_of_columns_are_kept(kind):
    fitted = kind().fit(pd.DataFrame({"title": TEXTS, "text": TEXTS}), LABELS)
    assert (fitted.feature_names_in_.tolist(), fitted.n_features_in_) == (["title", "text"], 2)
    assert not hasattr(fitted.fit(TEXTS, LABELS), "feature_names_in_")


def test_a_model_of_plain_texts_does_not_read_unknown_columns(default_model):
    with pytest.raises(DataError, match="need the columns"):
        default_model.predict(pd.DataFrame({"id": ["rocket"], "text": ["rose"]}))


@pytest.mark.parametrize("labelled", [4000, 30])
def test_the_file_is_the_same_at_any_thread_count(kind, labelled):
    texts, labels = documents(4000, length=70)
    labels[labelled:] = [None] * (4000 - labelled)
    assert len({to_bytes(kind(n_jobs=n_jobs).fit(texts, labels).model_) for n_jobs in (1, 2, 7)}) == 1


def test_several_shards_learn_from_sorted_rows_at_any_thread_count(kind, small_shards):
    texts, labels = zip(*sorted(zip(*documents(600), strict=True), key=lambda row: row[1]), strict=True)
    fits = [kind(n_jobs=n_jobs).fit(texts, labels) for n_jobs in (1, 7)]
    assert to_bytes(fits[0].model_) == to_bytes(fits[1].model_)
    assert fits[0].score(*NEW) > 0.95


def score_in_child(_):
    return TopicBoostClassifier(n_jobs=2).fit(*documents(3000, length=60)).score(*NEW)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_does_not_hang():
    expected = score_in_child(None)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(score_in_child, [None]).get(60) == [expected]


def test_the_held_out_estimate_is_not_fooled_by_random_labels_or_copies(kind):
    texts = documents(300, own=0.5)[0]
    labels = np.random.default_rng(0).integers(2, size=300).tolist()
    assert kind().fit(texts * 2, labels * 2).held_out_.accuracy < 0.65


@pytest.mark.parametrize("topic_model", [LDA(4), SVDLDA(4, rank=8), PLSA(4), LSA(4)])
def test_every_topic_model_can_be_used(topic_model):
    fitted = TopicBoostClassifier(topic_model=topic_model).fit(TEXTS, LABELS)
    assert fitted.model_.about["members"]["topics"] > 0
    assert (len(fitted.topics_), hasattr(topic_model, "components_")) == (4, False)
    assert fitted.score(*NEW) > 0.95


def test_multilabel_answers_come_in_the_form_given():
    (texts, labels), (new, truth) = tagged(), tagged(seed=1)
    assert TopicBoostClassifier().fit(texts, labels).score(new, truth) > 0.9
    binarizer = MultiLabelBinarizer(classes=["garden", "kitchen", "never", "space"])
    predicted = TopicBoostClassifier().fit(texts, binarizer.fit_transform(labels)).predict(new)
    assert (predicted == binarizer.transform(truth)).all(axis=1).mean() > 0.9
    with pytest.raises(DataError, match="multi-label"):
        LDABoostClassifier().fit(texts, labels)


def test_an_empty_list_teaches_that_no_label_fits():
    texts, labels = tagged()
    fitted = TopicBoostClassifier().fit(texts + documents(40, own=0)[0], labels + [[]] * 40)
    assert fitted.predict(documents(3, seed=1, own=0)[0]) == [[], [], []]


def test_weights_tip_doubtful_texts(kind):
    texts, labels = documents(300, own=0.05)
    doubtful = ["rose oven", "tulip comet", "hedge flour orbit"]
    plain = kind().fit(texts, labels).predict_proba(doubtful)[:, 0].mean()
    by_class = kind(class_weight={"garden": 8}).fit(texts, labels).predict_proba(doubtful)
    by_row = (
        kind().fit(texts, labels, [8 if label == "garden" else 1 for label in labels]).predict_proba(doubtful)
    )
    assert by_class[:, 0].mean() > plain
    assert (by_class == by_row).all()


def test_a_weight_of_zero_removes_a_row(default_model):
    fitted = TopicBoostClassifier().fit(TEXTS * 2, LABELS + ["wrong"] * 120, [1] * 120 + [0] * 120)
    assert (fitted.predict_proba(TEXTS) == default_model.predict_proba(TEXTS)).all()


def test_missing_texts_are_empty_and_never_the_word_nan():
    with pytest.warns(MissingTextWarning, match="2"):
        fitted = TopicBoostClassifier().fit([*TEXTS, None, float("nan")], [*LABELS, "space", "space"])
    assert [answer.known for answer in fitted.answer(["nan", "None"])] == [False, False]


def test_a_class_with_one_example(kind):
    assert "music" in kind().fit([*TEXTS, "violin cello oboe"], [*LABELS, "music"]).classes_
    assert TopicBoostClassifier().fit([*TEXTS, "violin cello oboe"], [*LABELS, "music"]).predict(
        ["oboe violin"]
    ) == ["music"]
    assert kind().fit(["good film", "awful play"], [1, 0]).predict(["awful play", "good film"]).tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("texts", "labels", "error", "message"),
    [
        ("one text", ["a"], DataError, "must be a list"),
        (["x", "y"], ["a", "a"], DataError, "only the label 'a'"),
        (["x", "y"], [None, None], DataError, "no labels"),
        (["x", "y"], ["a"], DataError, "2 texts but 1 labels"),
        (["x", "y"], ["a", 1], DataError, "mix strings and numbers"),
        ([b"x", b"y"], ["a", "b"], DataError, "bytes"),
        (["  ", ""], ["a", "b"], DataError, "no words"),
        ([], [], DataError, "no documents"),
        (["x"] * 6000, range(6000), LimitError, "ids"),
    ],
)
def test_bad_input_gets_a_clear_error(kind, texts, labels, error, message):
    with pytest.raises(error, match=message):
        kind().fit(texts, labels)


@pytest.mark.parametrize(
    "classifier",
    [
        LDABoostClassifier(topic_model=LSA()),
        LDABoostClassifier(combine="vote"),
        LDABoostClassifier(n_learners=0),
        TopicBoostClassifier(topic_model="lda"),
        TopicBoostClassifier(class_weight="even"),
        TopicBoostClassifier(n_jobs=0),
        TopicBoostClassifier(random_state=-1),
    ],
)
def test_bad_settings_get_a_clear_error(classifier):
    with pytest.raises(SettingError):
        classifier.fit(TEXTS, LABELS)


def test_use_before_fitting_is_refused(kind, tmp_path):
    for use in (
        lambda: kind().predict(["x"]),
        lambda: kind().save(tmp_path / "model"),
        lambda: kind().explain("x"),
    ):
        with pytest.raises(NotFittedError):
            use()


@settings(max_examples=25)
@given(st.lists(st.text(st.characters(), max_size=30), min_size=2, max_size=8), st.integers(0, 30))
def test_any_strings_can_be_trained_on_predicted_and_explained(kind, texts, unlabelled):
    texts = [f"{texts[0]} word", *texts[1:]]
    fitted = kind().fit(
        texts + texts[-1:] * unlabelled, [row % 2 for row in range(len(texts))] + [None] * unlabelled
    )
    assert fitted.predict_proba(texts).sum(axis=1) == pytest.approx(1)
    assert [fitted.explain(text).label for text in texts] == fitted.predict(texts).tolist()
