"""A model trained with an encoder, through the commands and on a cluster."""

import pytest
from corpus import documents, write_csv

from topicboost import TopicBoostClassifier, cluster
from topicboost.cli import run
from topicboost.parallel.threads import threads

TEXTS, LABELS = documents()


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "data.csv", ["text", "label"], zip(TEXTS, LABELS, strict=True))


@pytest.mark.parametrize("command", ["predict", "test", "explain", "report", "suggest", "topics"])
def test_each_command_asks_for_the_encoder_and_takes_it(command, folder, tmp_path, capsys):
    TopicBoostClassifier(pretrained=folder).fit(TEXTS, LABELS).save(model := tmp_path / "model")
    texts, labels = documents(30, seed=5)
    rows = zip(texts, [""] * 30 if command == "suggest" else labels, strict=True)
    new = write_csv(tmp_path / "new.csv", ["text", "label"], rows)
    rest = {"explain": ["a rocket"], "report": [new, "-o", tmp_path / "report.html"]}.get(command, [new])
    arguments = [str(argument) for argument in (command, model, *rest)]
    assert run(arguments) != 0
    assert "--pretrained" in capsys.readouterr().err
    assert run([*arguments, "--pretrained", str(folder)]) == 0


def test_workers_open_the_encoder_and_answer_as_this_process_does(folder, data, own_cache, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(own_cache))
    with threads(2), cluster.connect("local") as client:
        model = cluster.train(client, TopicBoostClassifier(pretrained=folder), data).model_
        assert model.encoder.name == folder.name
        assert list(cluster.predict(client, model, data)) == model.answer(TEXTS)
