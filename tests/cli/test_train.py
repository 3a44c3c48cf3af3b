import json

import pytest
from corpus import documents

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
