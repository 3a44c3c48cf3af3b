import json

import pytest
from corpus import THEMES, documents, write_csv
from encoders import write_checkpoint

TEXTS, LABELS = documents()


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--method", "ldaboost"],
        ["--method", "ldaboost", "--topic-model", "plsa", "--topics", 6],
        ["--topic-model", "lsa"],
        ["--topic-model", "svd-lda", "--topics", "auto"],
    ],
)
def test_train_then_test(topicboost, data, new_data, tmp_path, options):
    trained = topicboost("train", data, "-o", tmp_path / "model", *options)
    assert trained.out == ""
    assert "text from 'Remark', label from 'Kind'" in trained.err
    assert "Estimated accuracy" in trained.err
    scores = json.loads(topicboost("test", tmp_path / "model", new_data, "--json").out)
    assert scores["documents"] == 120
    assert min(scores["accuracy"], scores["macro_f1"], scores["micro_f1"]) > 0.9
    assert set(scores["labels"]["space"]) == {"precision", "recall", "f1", "support"}


@pytest.fixture
def unlabelled(tmp_path):
    return write_csv(tmp_path / "pool.csv", ["Remark"], zip(documents(seed=2)[0]))


def test_json_holds_the_estimate(topicboost, data, tmp_path):
    trained = topicboost("train", data, "-o", tmp_path / "model", "--json")
    estimate = json.loads(trained.out)["estimate"]
    assert 0.9 < estimate["low"] <= estimate["accuracy"] <= estimate["high"] <= 1
    assert "--pretrained auto" in trained.err


def test_categories_stand_in_for_labels(topicboost, unlabelled, new_data, tmp_path):
    rows = [(name, ", ".join(words[:2])) for name, words in THEMES.items()]
    categories = write_csv(tmp_path / "categories.csv", ["name", "keywords"], rows)
    trained = topicboost("train", unlabelled, "--categories", categories, "-o", tmp_path / "model", "--json")
    assert json.loads(trained.out)["estimate"] is None
    assert "%" not in trained.err
    assert json.loads(topicboost("test", tmp_path / "model", new_data, "--json").out)["accuracy"] > 0.95


def test_an_empty_label_column_points_to_the_ways_to_start(topicboost, tmp_path):
    data = write_csv(tmp_path / "empty.csv", ["text", "label"], [(text, "") for text in TEXTS])
    assert "--categories" in topicboost("train", data, "-o", tmp_path / "model", fails=True).err


def test_distilling_says_what_it_cost_and_needs_no_encoder_afterwards(
    topicboost, data, unlabelled, tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    options = "--unlabelled", unlabelled, "--pretrained", write_checkpoint(tmp_path / "tiny"), "--distil"
    said = topicboost("train", data, "-o", tmp_path / "model", *options).err
    assert "That cost" in said
    assert "too few unlabelled documents (120)" in said
    assert "Hint" not in said
    assert "garden" in topicboost("explain", tmp_path / "model", "rose tulip").out


@pytest.mark.parametrize("options", [["--distil"], ["--method", "ldaboost", "--pretrained", "auto"]])
def test_options_that_do_not_go_together_are_refused(topicboost, data, tmp_path, options):
    assert "--pretrained" in topicboost("train", data, "-o", tmp_path / "model", *options, fails=True).err


def test_minus_one_stays_a_label_with_a_hint(topicboost, tmp_path):
    data = write_csv(tmp_path / "numbers.csv", ["text", "label"], zip(TEXTS, [-1, 0, 1, 2] * 30, strict=True))
    assert "-1 was read as a label" in topicboost("train", data, "-o", tmp_path / "model").err
