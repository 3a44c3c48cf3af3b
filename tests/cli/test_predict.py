import pandas as pd
from corpus import documents, read_csv, write_csv

from topicboost import load

TEXTS, LABELS = documents()


def test_the_command_and_python_agree(topicboost, model, data, default_model):
    rows = read_csv(topicboost("predict", model, data).out)
    assert list(rows[0]) == ["id", "Remark", "Kind", "predicted", "confidence", "prediction_note"]
    assert [float(row["confidence"]) for row in rows] == default_model.predict_proba(TEXTS).max(
        axis=1
    ).tolist()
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
