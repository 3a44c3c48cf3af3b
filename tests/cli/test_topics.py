import json

import pandas as pd
import pytest
from corpus import documents

from topicboost import load, load_topics

TEXTS, LABELS = documents()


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


def test_topics_are_saved_and_applied_to_another_file(topicboost, data, new_data, tmp_path):
    saved, page, first, again = (tmp_path / name for name in ("t.topicboost", "t.html", "1.csv", "2.csv"))
    listed = topicboost("topics", data, "--topics", 3, "-o", saved, "-o", page, "-o", first).out
    assert "stability" in listed and load_topics(saved).topics[0].name in page.read_text("utf-8")
    assert topicboost("topics", saved, data, "-o", again).out == listed
    assert first.read_bytes() == again.read_bytes()
    topicboost("topics", saved, new_data, "-o", again)
    rows = pd.read_csv(again)
    assert rows.groupby("Kind")["main_topic"].nunique().tolist() == [1, 1, 1]
    assert not rows["fits_no_topic"].any()


def test_merge_and_stop_words(topicboost, data, tmp_path):
    (tmp_path / "stop.txt").write_text("Rose\r\noven, 火箭\r\n", encoding="utf-16")
    options = "--topics", 3, "--merge", "0,2", "--stop-words", tmp_path / "stop.txt", "--json"
    found = json.loads(topicboost("topics", data, *options).out)
    assert [topic["documents"] for topic in found] == [80, 40]
    assert not {"rose", "oven", "火箭"} & {word for topic in found for word in topic["words"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--merge", "1"], "two or more"),
        (["--merge", "a,b"], "two or more"),
        (["--merge", "1,99"], "no topic 99"),
        (["--stop-words", "missing.txt"], "Cannot read the stop words"),
        (["--topic-model", "lda", "--pretrained", "auto"], "cannot go with"),
    ],
)
def test_wrong_options_are_explained(topicboost, data, options, message):
    assert message in topicboost("topics", data, *options, fails=True).err


def test_a_page_needs_documents(topicboost, model, tmp_path):
    assert "Name the documents" in topicboost("topics", model, "-o", tmp_path / "t.html", fails=True).err
