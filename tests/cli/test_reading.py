import json

import pandas as pd
import pytest
from corpus import documents, read_csv, tagged, write_csv

from topicboost import TopicBoostClassifier, load

TEXTS, LABELS = documents()


def test_a_model_from_a_frame_finds_its_columns_in_a_file(topicboost, tmp_path):
    frame = pd.DataFrame({"subject": TEXTS[::-1], "remark": TEXTS})
    classifier = TopicBoostClassifier().fit(frame, LABELS)
    classifier.save(tmp_path / "model")
    frame.assign(text="rocket " * 50).to_csv(tmp_path / "new.csv", index=False)
    rows = read_csv(topicboost("predict", tmp_path / "model", tmp_path / "new.csv").out)
    best = classifier.predict_proba(frame).max(axis=1)
    assert [row["confidence"] for row in rows] == [f"{confidence:.4f}" for confidence in best]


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
