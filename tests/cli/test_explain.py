import json

from corpus import documents

TEXTS, LABELS = documents()


def test_explain(topicboost, model):
    shown = topicboost("explain", model, "[bold]rocket\x1b[2J orbit skillet").out
    assert shown.startswith("space (")
    assert "Words against: skillet" in shown
    assert "[bold]rocket" in shown
    assert "\x1b" not in shown
    found = json.loads(topicboost("explain", model, "rocket", "--for", "GARDEN", "--json").out)
    assert found["label"] == "garden"
    assert found["words"][0]["weight"] < 0
