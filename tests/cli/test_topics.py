import json

import pandas as pd
import pytest
from corpus import documents

from topicboost import load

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
