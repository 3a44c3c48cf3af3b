import json

import openpyxl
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


def test_audit_takes_several_files_and_names_the_one_that_holds_a_row(topicboost, tmp_path):
    first = write_csv(tmp_path / "first.csv", ["text", "label"], zip(TEXTS[:60], LABELS[:60], strict=True))
    rows = zip([LABELS[60], "garden", *LABELS[62:]], TEXTS[60:], range(60), strict=True)
    second = write_csv(tmp_path / "second.csv", ["label", "text", "id"], rows)
    row = read_csv(topicboost("audit", first, second, "-n", 1).out)[0]
    assert (row["text"], row["label"], row["id"], row["predicted"]) == (TEXTS[61], "garden", "1", "kitchen")
    assert row["prediction_note"].startswith("document 2 of ")
    assert "second.csv" in row["prediction_note"]


def test_suggest_needs_no_model_and_marks_the_random_rows(topicboost, tmp_path):
    pool = write_csv(tmp_path / "pool.csv", ["text"], zip(TEXTS))
    rows = read_csv(topicboost("suggest", pool, "-n", 8).out)
    assert list(rows[0]) == ["text", "prediction_note", "label"]
    assert [bool(row["prediction_note"]) for row in rows] == [False, False, False, True] * 2


def test_suggest_with_a_model_alone_says_what_is_missing(topicboost, model):
    assert "documents to choose from" in topicboost("suggest", model, fails=True).err


def test_test_says_which_rows_were_training_rows(topicboost, model, data, tmp_path):
    told = topicboost("test", model, data)
    assert "120 training documents: accuracy" in told.out
    assert "trained on all of these documents" in told.err
    texts, labels = documents(30, seed=1)
    both = write_csv(
        tmp_path / "both.csv", ["Remark", "Kind"], zip(TEXTS + texts, LABELS + labels, strict=True)
    )
    told = topicboost("test", model, both, "--json")
    scores = json.loads(told.out)
    assert (scores["documents"], scores["training_documents"]) == (30, 120)
    assert scores["low"] < scores["accuracy"] <= scores["high"]
    assert "left out of the scores: 120" in told.err


def test_a_workbook_of_suggestions_offers_the_labels(topicboost, model, tmp_path):
    pool = write_csv(tmp_path / "pool.csv", ["Remark"], zip(documents(seed=1)[0]))
    topicboost("suggest", model, pool, "-n", 5, "-o", tmp_path / "next.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "next.xlsx").active
    (choices,) = sheet.data_validations.dataValidation
    assert sheet.cell(1, choices.sqref.ranges.pop().min_col).value == "Kind"


def test_train_finds_the_random_rows_in_a_batch_that_was_sorted_trimmed_and_left_unfinished(
    topicboost, model, data, tmp_path
):
    truth = dict(zip(*documents(2_000, seed=1, own=0.2), strict=True))
    pool = write_csv(tmp_path / "pool.csv", ["Remark"], zip(truth))
    texts = [row["Remark"] for row in read_csv(topicboost("suggest", model, pool, "-n", 200).out)]
    rows = sorted((text, truth[text] if place < 120 else "") for place, text in enumerate(texts))
    batch = write_csv(tmp_path / "batch.csv", ["Remark", "Kind"], rows)
    estimate = json.loads(topicboost("train", data, batch, "-o", tmp_path / "model", "--json").out)[
        "estimate"
    ]
    assert estimate["about"] == "collection"
    assert 30 <= estimate["random"] <= 38
