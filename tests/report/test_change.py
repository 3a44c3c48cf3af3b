from dataclasses import replace

import numpy as np
import pytest
from corpus import ROOT, documents, write_csv
from encoders import write_checkpoint

from topicboost import TopicBoostClassifier, load
from topicboost.cli import run
from topicboost.report import change
from topicboost.report.survey import Survey
from topicboost.text.documents import as_documents

MUSIC = ["violin", "cello", "sonata", "orchestra", "melody", "piano"]
SPORT = ["goalkeeper", "penalty", "stadium", "referee", "offside", "striker"]


def about(words, count):
    random = np.random.default_rng(0)
    return [" ".join(random.choice(words, 4, replace=False)) for _ in range(count)]


@pytest.fixture(scope="module")
def texts():
    return [*documents(240, seed=5)[0], *about(MUSIC, 60), *about(SPORT, 20)]


def groups_in(model, texts, batch=1_000):
    survey = Survey(model)
    for start in range(0, len(texts), batch):
        part = texts[start : start + batch]
        survey.add(as_documents(part), [None] * len(part))
    return survey.unfamiliar.groups()


def test_the_largest_group_is_the_largest_new_theme(default_model, texts):
    largest, *others = groups_in(default_model, texts)
    assert largest.words[0] in MUSIC and all(240 <= row < 300 for row, _ in largest.examples)
    assert any(group.words and group.words[0] in SPORT for group in others)
    unfamiliar = sum(answer.unfamiliar for answer in default_model.answer(texts))
    assert sum(group.documents for group in [largest, *others]) == unfamiliar


def test_a_sample_stands_for_many_whatever_the_batches(default_model, texts, monkeypatch):
    monkeypatch.setattr(change, "_SAMPLE", 40)
    groups = groups_in(default_model, texts)
    assert sum(len(group.cases) for group in groups) == 40 and sum(group.documents for group in groups) >= 78
    rows = [[case.row for case in group.cases] for group in groups]
    assert rows == [[case.row for case in group.cases] for group in groups_in(default_model, texts, 7)]


def test_a_changed_file_does_not_lead_with_the_estimate(html_of, default_model, texts):
    html = html_of(default_model, texts, by=["old"] * 240 + ["new"] * 80)
    assert 'id="changed"' in html and "Estimated accuracy" not in html
    assert "(unfamiliar)</bdi></b> is 100.0%" in html  # and no known label seems to have risen
    html = html_of(default_model, texts[:240])
    assert 'id="changed"' not in html and "Estimated accuracy" in html
    assert "nfamiliar<" not in html_of(replace(default_model, familiarity=None), texts)


@pytest.mark.parametrize("junk", [["???"] * 60, ["zzz"] * 60, [f"qx{n}z" for n in range(60)]])
def test_junk_is_shown_too(html_of, default_model, junk):
    assert '<section id="unfamiliar">' in html_of(default_model, junk)


def test_the_command_says_so(default_model, texts, tmp_path, capsys):
    model, data = tmp_path / "model.topicboost", tmp_path / "new.csv"
    default_model.save(model)
    for rows, changed in ((texts, True), (texts[:240], False)):
        data.write_text("\n".join(["text", *(f'"{text}"' for text in rows)]), "utf-8")
        assert run(["report", str(model), str(data), "-o", str(tmp_path / "report.html")]) == 0
        assert ("unlike the training" in capsys.readouterr().err) == changed


def test_a_rise_that_a_new_theme_may_explain_is_flagged(html_of, default_model, texts):
    new = about(MUSIC, 60)
    label = default_model.predict(new)[0]
    alike = [text for text, own in zip(*documents(300, seed=6), strict=True) if own == label]
    html = html_of(default_model, [*texts[:240], *new, *alike], by=["old"] * 240 + ["new"] * 160)
    assert "often gets this label" in html


@pytest.mark.parametrize("name", ["topicboost", "multilabel", "ldaboost"])
def test_a_model_of_the_first_release_cannot_tell(html_of, name):
    model = load(ROOT / "tests" / "model" / "saved" / f"format1-{name}.safetensors")
    html = html_of(model, about(MUSIC, 40), [model.labels.names[0], None] * 20)
    assert 'id="changed"' not in html and "keeps no record of its training documents" in html


def test_the_command_takes_the_models_encoder(texts, tmp_path, capsys):
    encoder, model, page = (str(tmp_path / name) for name in ("encoder", "model.topicboost", "report.html"))
    write_checkpoint(tmp_path / "encoder")
    TopicBoostClassifier(pretrained=encoder).fit(*documents()).model_.save(model)
    data = write_csv(tmp_path / "new.csv", ["text"], [[text] for text in texts])
    assert run(["report", model, str(data), "-o", page]) == 1
    assert "--pretrained" in capsys.readouterr().err
    assert run(["report", model, str(data), "-o", page, "--pretrained", encoder]) == 0
    assert '<section id="unfamiliar">' in (tmp_path / "report.html").read_text("utf-8")


def test_a_model_from_names_alone_has_no_estimate_to_show(html_of, texts):
    classifier = TopicBoostClassifier(categories={"garden": ["rose"], "space": ["orbit"]})
    html = html_of(classifier.fit(texts[:240], [None] * 240), texts[:240], by=["2025-03-04"] * 240)
    assert "Estimated accuracy" not in html and '<section id="predictions">' in html
