import pandas as pd
from corpus import documents, read_csv, write_csv

from topicboost import load

TEXTS, LABELS = documents()


def test_the_command_and_python_agree(topicboost, model, data, default_model):
    rows = read_csv(topicboost("predict", model, data).out)
    assert list(rows[0]) == [
        "id",
        "Remark",
        "Kind",
        "predicted",
        "confidence",
        "prediction_note",
        "unfamiliar",
    ]
    best = default_model.predict_proba(TEXTS).max(axis=1)
    assert [row["confidence"] for row in rows] == [f"{confidence:.4f}" for confidence in best]
    assert load(model).predict(pd.read_csv(data)).tolist() == [row["predicted"] for row in rows]


def test_predict_writes_a_row_for_each_row(topicboost, model, tmp_path):
    texts = ["rocket\nand orbit", "", "zzz", "=rose+tulip"]
    path = write_csv(tmp_path / "new.csv", ["id", "Remark"], enumerate(texts))
    path.write_bytes(path.read_bytes().rstrip())
    told = topicboost("predict", model, path, "-o", tmp_path / "out.csv", "--top-k", 2, "--threshold", 0.5)
    rows = read_csv((tmp_path / "out.csv").read_bytes().decode())
    assert [row["Remark"] for row in rows] == [*texts[:3], "'=rose+tulip"]
    assert [row["predicted"] for row in rows] == ["space", "", "", "garden"]
    assert [row["prediction_note"] for row in rows] == ["", "no known words", "no known words", ""]
    assert float(rows[0]["confidence_2"]) < float(rows[0]["confidence"])
    assert "no known words" in told.err


def test_rows_unlike_the_training_ones_are_marked(topicboost, model, tmp_path):
    texts = [f"le facteur {number} est passé sans sonner" for number in range(60)]
    told = topicboost("predict", model, write_csv(tmp_path / "new.csv", ["id", "Remark"], enumerate(texts)))
    assert {row["unfamiliar"] for row in read_csv(told.out)} == {"True"}
    assert "of a new kind" in told.err


def test_a_workbook_is_written_twice_and_trains_again(topicboost, model, data, tmp_path):
    for _ in range(2):
        topicboost("predict", model, data, "-o", tmp_path / "out.xlsx")
    topicboost("train", tmp_path / "out.xlsx", "-o", tmp_path / "model")
    assert load(tmp_path / "model").predict_proba(TEXTS).tolist() == load(model).predict_proba(TEXTS).tolist()


def test_typed_labels_are_replaced_only_when_told(topicboost, model, data, tmp_path):
    path = write_csv(tmp_path / "typed.csv", ["Remark", "Kind"], [("the moon at night", "space")])
    typed = path.read_bytes()
    for command in (("predict", model, data), ("train", data), ("report", model, data), ("audit", data)):
        assert "--overwrite" in topicboost(*command, "-o", path, fails=True).err
    assert path.read_bytes() == typed
    topicboost("predict", model, data, "-o", path, "--overwrite")
    assert len(read_csv(path.read_bytes().decode())) == len(TEXTS)
