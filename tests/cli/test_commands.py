import json

import pandas as pd
import pytest
from corpus import documents, read_csv, tagged, write_csv

from topicboost import TopicBoostClassifier, load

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
def test_train_then_test(topicboost, data, tmp_path, options):
    trained = topicboost("train", data, "-o", tmp_path / "model", *options)
    assert trained.out == ""
    assert "text from 'Remark', label from 'Kind'" in trained.err
    assert "Held-out estimate" in trained.err
    scores = json.loads(topicboost("test", tmp_path / "model", data, "--json").out)
    assert scores["documents"] == 120
    assert min(scores["accuracy"], scores["macro_f1"], scores["micro_f1"]) > 0.9
    assert set(scores["labels"]["space"]) == {"precision", "recall", "f1", "support"}


def test_the_command_and_python_agree(topicboost, model, data, default_model):
    rows = read_csv(topicboost("predict", model, data).out)
    assert list(rows[0]) == ["id", "Remark", "Kind", "predicted", "confidence", "prediction_note"]
    assert [float(row["confidence"]) for row in rows] == default_model.predict_proba(TEXTS).max(
        axis=1
    ).tolist()
    assert load(model).predict(pd.read_csv(data)).tolist() == [row["predicted"] for row in rows]


def test_a_model_from_a_frame_finds_its_columns_in_a_file(topicboost, tmp_path):
    frame = pd.DataFrame({"subject": TEXTS[::-1], "remark": TEXTS})
    classifier = TopicBoostClassifier().fit(frame, LABELS)
    classifier.save(tmp_path / "model")
    frame.assign(text="rocket " * 50).to_csv(tmp_path / "new.csv", index=False)
    rows = read_csv(topicboost("predict", tmp_path / "model", tmp_path / "new.csv").out)
    assert [float(row["confidence"]) for row in rows] == classifier.predict_proba(frame).max(axis=1).tolist()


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


def test_spellings_merge_and_empty_labels_are_unlabelled(topicboost, tmp_path):
    labels = ["Garden", "KITCHEN ", "", *LABELS[3:]]
    first = write_csv(tmp_path / "a.csv", ["text", "label"], zip(TEXTS, labels, strict=True))
    (tmp_path / "more.txt").write_text("\n".join(documents(seed=1)[0]), encoding="utf-8")
    told = topicboost("train", first, "--unlabelled", tmp_path / "more.txt", "-o", tmp_path / "model").err
    assert load(tmp_path / "model").classes_.tolist() == ["garden", "kitchen", "space"]
    assert "Merged the spelling 'Garden'" in told
    assert "Learned from 121 of the unlabelled" in told


def test_a_folder_for_each_class_and_several_labels_a_line(topicboost, tmp_path):
    for row, (text, label) in enumerate(zip(TEXTS[:30], LABELS, strict=False)):
        (tmp_path / "folders" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "folders" / label / f"{row}.txt").write_text(text, encoding="utf-8")
    lines = (json.dumps({"text": text, "labels": labels}) for text, labels in zip(*tagged(), strict=True))
    (tmp_path / "tags.jsonl").write_text("\n".join(lines))
    topicboost("train", tmp_path / "tags.jsonl", "-o", tmp_path / "model")
    assert "micro-F1 1.0000" in topicboost("test", tmp_path / "model", tmp_path / "folders").out
    rows = map(
        json.loads, topicboost("predict", tmp_path / "model", tmp_path / "tags.jsonl").out.splitlines()
    )
    assert all(row["predicted"] == row["labels"] for row in rows)


def test_explain(topicboost, model):
    shown = topicboost("explain", model, "[bold]rocket\x1b[2J orbit skillet").out
    assert shown.startswith("space (")
    assert "Words against: skillet" in shown
    assert "[bold]rocket" in shown
    assert "\x1b" not in shown
    found = json.loads(topicboost("explain", model, "rocket", "--for", "GARDEN", "--json").out)
    assert found["label"] == "garden"
    assert found["words"][0]["weight"] < 0


def test_topics_have_the_numbers_that_python_gives(topicboost, model, data, tmp_path):
    listed = topicboost("topics", model).out
    assert all(f"#{topic.number} {topic.name}" in listed for topic in load(model).topics)
    topicboost("topics", model, data, "-o", tmp_path / "mixes.csv")
    mixes = pd.read_csv(tmp_path / "mixes.csv").filter(regex=r"topic_\d").to_numpy()
    assert mixes == pytest.approx(load(model).topic_mixes(TEXTS), abs=1e-4)


def test_topics_of_unlabelled_lines(topicboost, tmp_path):
    (tmp_path / "lines.txt").write_text("\n".join(TEXTS), encoding="utf-8")
    found = json.loads(topicboost("topics", tmp_path / "lines.txt", "--topics", 3, "--json").out)
    assert [topic["number"] for topic in found] == [0, 1, 2]
    assert all(topic["typical"][0]["text"] in TEXTS for topic in found)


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


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train {data} -o {data}", "also an input"),
        ("predict {model} {data} -o {model}", "format"),
        ("train {data} -o {tmp}/nowhere/model", "does not exist"),
        ("train {tmp}/missing.csv -o {tmp}/model", "missing.csv"),
        ("train -o {tmp}/model", "at least one"),
        ("train {data} -o {tmp}/model --label id", "id"),
        ("train {data} -o {tmp}/model --method ldaboost --topic-model lsa", "negative"),
        ("train {data} -o {tmp}/model --topics 99999", "over the limit"),
        ("train {data} -o {tmp}/model --topics many", "whole number"),
        ("train {data} -o {tmp}/model --max-size small", "as a size"),
        ("train {data} -o {tmp}/model --threads 0", "threads"),
        ("train {data} -o {tmp}/model --seed -1", "seed"),
        ("predict {data} {data}", "not a topicboost model"),
        ("predict {model} {data} --threshold 90", "from 0 to 1"),
        ("explain {model} text --for nothing", "no label"),
        ("topics {model} --topics 5", "fixed"),
        ("suggest {model} {data}", "nothing to suggest"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(topicboost, data, model, tmp_path, arguments, message):
    told = topicboost(*arguments.format(data=data, model=model, tmp=tmp_path).split(), fails=True)
    assert told.err.count("Error:") == 1
    assert message in told.err.split("Error:")[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name",
    [
        "sms_spam_kaggle.csv",
        "sms.tsv",
        "imdb_labelled.txt",
        "news_Data_Train.xlsx",
        "cooking.valid",
        "mallet_stackexchange_training.tsv",
        "waimai_10k.csv",
        "sogou_folders",
    ],
)
def test_real_files_train_with_no_option(topicboost, shared, tmp_path, name):
    topicboost("train", shared / "files" / name, "-o", tmp_path / "model")
    assert (
        json.loads(topicboost("test", tmp_path / "model", shared / "files" / name, "--json").out)["micro_f1"]
        > 0.8
    )
