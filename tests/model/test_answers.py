from dataclasses import replace

import numpy as np
import pytest
from corpus import FILLER, THEMES, documents, tagged
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from topicboost import evaluate
from topicboost.errors import DataError, LimitError, SettingError
from topicboost.model.explanation import OTHER_WORDS, TOPICS_REGROUP
from topicboost.model.labels import Calibration
from topicboost.model.weights import Weights
from topicboost.text.tally import SparseRows

WORDS = st.sampled_from([*FILLER, *(word for words in THEMES.values() for word in words), "rockets", "\n\n"])
TEXTS = st.lists(WORDS | st.text(max_size=4), max_size=30).map(" ".join)


@given(TEXTS, st.sampled_from([None, "garden"]), st.sampled_from([None, "space"]))
def test_evidence_adds_up_to_the_score_that_decided(any_model, text, label, against):
    found = any_model.explain(text, label, against)
    scores = dict(zip(any_model.classes_, any_model._scores([text])[0][0], strict=True))
    assert found.label == (label or max(scores, key=scores.get))
    assert found.score == pytest.approx(scores[found.label] - scores.get(against, 0))
    for weights in (
        [item.weight for item in found.words],
        [item.weight for item in found.topics],
        [span[2] for span in found.spans],
    ):
        assert found.baseline + sum(weights) == pytest.approx(
            found.score, abs=1e-4 * (1 + abs(found.baseline))
        )
    assert "".join(piece for piece, _ in found.pieces()) == text


@pytest.mark.parametrize("name", ["default_model", "ldaboost_model", "multilabel_model"])
def test_topics_hold_the_evidence_of_their_words_and_no_more(name, request):
    model = request.getfixturevalue(name)
    found = model.explain("rocket orbit skillet compost", "space")
    by_name = {item.name: item.weight for item in found.topics}
    assert by_name[OTHER_WORDS] == 0
    named = sum(item.weight for item in found.topics if item.topic is not None)
    assert named == pytest.approx(found.score - found.baseline, abs=1e-4)
    assert abs(named) > 0.01
    found = model.explain("rocket rocketry", "space")
    assert {item.name: item.weight for item in found.topics}[OTHER_WORDS] == pytest.approx(found.spans[1][2])


def test_an_explanation_says_when_topics_only_regroup_the_words(default_model, ldaboost_model, words_model):
    def with_topic_weight(weight):
        return replace(default_model, about={"members": {"words": 0.7, "topics": weight}})

    for model in (default_model, with_topic_weight(0.0)):
        found = model.explain("rocket orbit")
        assert TOPICS_REGROUP in str(found)
        assert "only regroup" in found._repr_html_()
        assert found.to_json()["topics_used"] is False
    for model in (with_topic_weight(0.3), ldaboost_model, words_model):
        assert TOPICS_REGROUP not in str(model.explain("rocket orbit"))


def test_results_convert_to_frames(default_model):
    assert default_model.answer(["rocket", "skillet"]).to_frame().predicted.tolist() == ["space", "kitchen"]
    assert default_model.topics.to_frame().number.tolist() == list(range(len(default_model.topics)))
    assert default_model.explain("rocket").words.to_frame().name.tolist() == ["rocket"]


@pytest.mark.parametrize("name", ["default_model", "ldaboost_model"])
def test_evidence_names_words_and_topics_for_and_against(name, request):
    found = request.getfixturevalue(name).explain("The Rocket left orbit by a comet, with a skillet")
    assert found.label == "space"
    assert found.words[0].name in ("Rocket", "orbit", "comet")
    assert found.words[-1].name == "skillet"
    assert found.topics[0].name.split(", ")[0] in THEMES["space"]


def test_an_explanation_of_fields_highlights_each_in_place(default_model):
    found = default_model.explain({"title": "Comet", "text": "a lunar probe"})
    assert {"Comet", "lunar", "probe"} <= {piece for piece, strength in found.pieces() if strength > 0}


def test_a_notebook_shows_markup_as_text(default_model):
    page = default_model.explain("<script>rocket</script>")._repr_html_()
    assert "<script>" not in page
    assert "&lt;" in page


@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_a_text_gets_the_same_answer_alone_and_in_any_batch(any_model, texts):
    together = any_model.predict_proba(texts)
    assert (together == np.concatenate([any_model.predict_proba([text]) for text in texts])).all()
    assert (together == any_model.predict_proba(texts[::-1])[::-1]).all()


@pytest.mark.parametrize("text", ["", "   ", "zzz qqq", "rocketry"])
def test_no_known_words_gives_the_priors_and_says_so(any_model, text):
    assert any_model.predict_proba([text])[0] == pytest.approx(any_model.labels.shares)
    assert not any_model.answer([text])[0].known


def test_no_texts_give_no_answers(any_model):
    assert any_model.predict_proba([]).shape == (0, 3)
    assert len(any_model.predict([])) == 0
    assert any_model.answer([]) == []


def test_top_k_and_threshold(default_model):
    sure, unsure = default_model.answer(["rocket orbit comet", ""], top_k=9, threshold=0.5)
    assert (sure.predicted, unsure.predicted) == ("space", None)
    assert [share for _, share in sure.top] == sorted(default_model.predict_proba(["rocket orbit comet"])[0])[
        ::-1
    ]
    for bad in ({"top_k": 0}, {"threshold": 80}):
        with pytest.raises(SettingError):
            default_model.answer(["x"], **bad)


def test_a_two_megabyte_text_is_read_whole_and_a_vast_one_is_refused(default_model):
    endings = default_model.predict_proba([". " * 1_000_000 + last for last in ("rocket", "skillet")])
    space, kitchen = (list(default_model.classes_).index(label) for label in ("space", "kitchen"))
    assert endings[0, space] > endings[1, space]
    assert endings[0, kitchen] < endings[1, kitchen]
    with pytest.raises(LimitError, match="characters in one document"):
        default_model.predict(["x" * 20_000_001])


@given(st.integers(2, 40), st.integers(0, 99))
def test_quantised_scores_match_a_dense_product(n_classes, seed):
    random = np.random.default_rng(seed)
    dense = random.normal(size=(9, n_classes)).astype(np.float32)
    values = random.random(9).astype(np.float32)
    cells = SparseRows(np.array([0, 0, 9]), np.arange(9, dtype=np.int32), values, np.zeros(9, np.int32))
    assert Weights.quantise(dense, False).scores(cells) == pytest.approx(
        np.array([0 * values, values]) @ dense, abs=0.1
    )


@given(st.floats(0.1, 5), st.floats(1e-3, 2), st.booleans())
def test_calibration_keeps_the_order_and_can_be_undone(slope, bend, multilabel):
    scores, calibration = np.array([[0.0, -3.0, -1.0]]), Calibration(slope, bend)
    assert np.argsort(calibration.probabilities(scores, multilabel)).tolist() == [[1, 2, 0]]
    assert calibration.scores(calibration.log_odds(scores, multilabel)) == pytest.approx(scores)


def test_evaluation_agrees_with_scikit_learn(default_model):
    texts, labels = documents(200, seed=3, own=0.08)
    labels[:3] = ["unheard of"] * 3
    predicted, found = (
        default_model.predict(texts),
        evaluate(default_model, [*texts, "x"], [*map(str.upper, labels), None]),
    )
    assert 0.5 < found.accuracy == pytest.approx(metrics.accuracy_score(labels, predicted))
    assert found.macro_f1 == pytest.approx(metrics.f1_score(labels, predicted, average="macro"))
    assert sorted(found.confusion.values()) == sorted(
        filter(None, metrics.confusion_matrix(labels, predicted).ravel())
    )
    sure, right = default_model.predict_proba(texts).max(axis=1), predicted == np.array(labels, object)
    assert found.coverage((0.9,))[0][1:] == pytest.approx(
        ((sure >= 0.9).sum(), (sure >= 0.9).mean(), right[sure >= 0.9].mean())
    )
    assert found.calibration_error == pytest.approx(
        np.abs(np.bincount((sure * 15).astype(int), sure - right)).sum() / 200
    )


def test_multilabel_coverage_is_what_the_threshold_gives(multilabel_model):
    texts, labels = tagged(seed=4)
    passed = [answer.predicted is not None for answer in multilabel_model.answer(texts, threshold=0.95)]
    assert evaluate(multilabel_model, texts, labels).coverage((0.95,))[0].documents == sum(passed)


def test_labels_that_are_all_strange_are_refused(default_model):
    with pytest.raises(DataError, match="None of the data's labels"):
        evaluate(default_model, ["a", "b"], ["x", "y"])
