import pandas as pd
import pytest
from corpus import documents, read_csv, write_csv

TEXTS, LABELS = documents()


@pytest.mark.parametrize("header", [["Remark", "Kind"], None])
@pytest.mark.parametrize("suffix", [".csv", ".txt"])
def test_suggestions_filled_in_train_beside_the_first_file(topicboost, tmp_path, header, suffix):
    rows = list(zip(TEXTS, LABELS, strict=True))
    first, pool = write_csv(tmp_path / "first.csv", header or rows[30], rows[:30]), tmp_path / f"pool{suffix}"
    pool.write_text(
        "\n".join(["Remark"] * (suffix == ".csv" and bool(header)) + TEXTS[31:]), encoding="utf-8"
    )
    topicboost("train", first, "-o", tmp_path / "model")
    topicboost("suggest", tmp_path / "model", pool, "-n", 10, "-o", tmp_path / "next.csv")
    table = pd.read_csv(tmp_path / "next.csv", dtype=str)
    assert table.iloc[:, -1].isna().all()
    table.iloc[:8, -1] = [dict(rows)[text] for text in table.iloc[:8, 0]]
    table.to_csv(tmp_path / "next.csv", index=False)
    told = topicboost("train", first, tmp_path / "next.csv", "-o", tmp_path / "model").err
    assert f"{38 + (not header)} labelled documents, 2 unlabelled" in told


def test_audit_gives_the_row_its_likely_label_and_evidence(topicboost, tmp_path):
    path = write_csv(
        tmp_path / "data.csv", ["text", "label"], zip(TEXTS, ["space", *LABELS[1:]], strict=True)
    )
    row = read_csv(topicboost("audit", path, "-n", 1).out)[0]
    assert (row["text"], row["label"], row["predicted"]) == (TEXTS[0], "space", "garden")
    assert row["prediction_note"].startswith("document 1 | for garden: ")
