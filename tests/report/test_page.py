import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost import LDABoostClassifier, TopicBoostClassifier, evaluate, read, write_report
from topicboost.cli import run
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError, OutputError
from topicboost.report import cases
from topicboost.report.survey import Survey
from topicboost.text.documents import as_documents

SCORED = ["labels", "confusion", "confidence", "mistakes"]
PREDICTED = ["predictions", "doubts"]


@pytest.fixture
def page(tmp_path):
    def written(*arguments, **options):
        write_report(*arguments, path=tmp_path / "report.html", **options)
        html = (tmp_path / "report.html").read_text("utf-8")
        assert set(re.findall('href="#([^"]+)"', html)) <= {"closed", *re.findall(' id="([^"]+)"', html)}
        return html

    return written


def sections(html):
    return re.findall(r'<section id="(\w+)"', html)


def surveyed(model, texts, labels, size=1_000):
    survey, rows = Survey(model), label_rows(labels)[0]
    for start in range(0, len(texts), size):
        survey.add(as_documents(texts[start : start + size]), rows[start : start + size])
    return survey


def with_questions(texts, labels):
    pairs = zip(texts, labels, strict=True)
    return [label and [label, *["question"] * ("?" in text or "？" in text)] for text, label in pairs]


def test_sections_follow_the_labels_that_there_are(page, model, tickets):
    texts, labels = tickets
    assert sections(page(model, texts, labels)) == [*SCORED, *PREDICTED, "topics"]
    assert sections(page(model, texts, [label or "billing" for label in labels])) == [*SCORED, "topics"]
    assert sections(page(model, texts)) == [*PREDICTED, "topics"]
    assert page(model, texts, [None] * len(texts)) == page(model, texts)
    assert sections(page(replace(model, topic_model=None), texts)) == PREDICTED


def test_scores_and_topic_numbers_are_the_models(page, model, tickets):
    html, evaluation = page(model, *tickets), evaluate(model, *tickets)
    assert f">{evaluation.accuracy:.1%}<" in html and f">{evaluation.macro_f1:.3f}<" in html
    assert all(f"#{topic.number}</span> <bdi>{topic.name}</bdi>" in html for topic in model.topics)


@pytest.mark.parametrize("settings", [{}, {"topic_model": "passthrough"}])
def test_ldaboost(page, tickets, settings):
    texts, labels = tickets
    html = page(LDABoostClassifier(**settings).fit(texts[:60], labels[:60]), texts, labels)
    assert sections(html)[:4] == SCORED and '<mark class="for3">' in html


@pytest.mark.parametrize("several", [False, True])
def test_each_cell_holds_the_documents_that_it_counts(page, tickets, several):
    texts, labels = tickets
    labels = with_questions(texts, labels) if several else labels
    model = TopicBoostClassifier().fit(texts[:60], labels[:60]).model_
    survey = surveyed(model, texts, labels)
    counts = {pair: count for pair, count in survey.by_pair.counts.items() if pair[0] != cases.UNLABELLED}
    assert counts == survey.tester.evaluation.confusion
    for true, predicted in counts:
        for case in survey.by_pair.shortlists[true, predicted].cases:
            assert true in case.true and predicted in case.predicted and case.fields == (texts[case.row],)
    assert ("Micro-F1" in page(model, texts, labels)) == several


def test_mistakes_are_the_most_confident_whatever_the_batches(model, tickets):
    texts, labels = tickets
    answers = model.answer(texts)
    wrong = [row for row, label in enumerate(labels) if label and label != answers[row].predicted]
    expected = sorted(wrong, key=lambda row: -answers[row].confidence)[:24]
    assert expected
    for size in (7, 1_000):
        assert [case.row for case in surveyed(model, texts, labels, size).mistakes.cases] == expected


def test_what_is_kept_is_bounded(page, model, tickets, monkeypatch):
    monkeypatch.setattr(cases, "_MOST_PAIRS", 4)
    texts, labels = [*tickets[0], *["invoice " * 9_000] * 5], [*tickets[1], *["returns"] * 5]
    survey = surveyed(model, texts, labels, 10)
    assert len(survey.by_pair.shortlists) == 4
    assert [len(case.fields[0]) for case in survey.mistakes.cases if case.row >= 135] == [10_000]
    assert page(model, texts, labels).count("<dialog") == 4


def test_the_excerpt_is_where_the_evidence_is(page, model):
    html = page(model, ["zzz " * 500 + "my password " + "zzz " * 500])
    assert ">password</mark>" in html and "zzz " * 150 not in html


def test_notices(page, model, tickets):
    texts, labels = tickets
    assert "documents that the model learned from" in page(model, texts[:60], labels[:60])
    assert 'class="notice"' not in page(model, texts[60:], labels[60:])
    html = page(model, ["my card", "", "my parcel"], [" Billing", "billing", "praise"])
    assert 'always gets wrong:\n<bdi class="tag">praise</bdi>' in html and "commonest label: 1." in html


@pytest.mark.parametrize("about", [{}, {"held_out": []}, {"held_out": {"accuracy": "x"}, "documents": 1}])
def test_a_model_may_say_anything_about_itself(page, model, about):
    assert "learned from" not in page(replace(model, about=about), ["my card"], ["billing"])


@given(st.text(st.characters(exclude_categories=()), max_size=600))
def test_any_text(page, model, text):
    assert page(model, [text, text + " card"], [None, "returns"], title=text).count("<html") == 1


def test_hundreds_of_labels(page):
    random = np.random.default_rng(0)
    labels = np.tile(np.arange(300), 4)
    texts = [f"w{label} w{random.integers(300)} w{random.integers(300)}" for label in labels]
    html = page(TopicBoostClassifier().fit(texts[:600], labels[:600]), texts[600:], labels[600:])
    assert "the 24 most confused of 300 labels" in html and len(html) < 1_000_000


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([], None, "no documents"),
        (["a", "b"], ["billing"], "2 texts but 1 labels"),
        ("one text", None, "must be a list"),
        (["a"], ["sport"], "label column right"),
    ],
)
def test_bad_input_leaves_no_file(model, tmp_path, texts, labels, message):
    with pytest.raises(DataError, match=message):
        write_report(model, texts, labels, path=tmp_path / "report.html")
    assert not list(tmp_path.iterdir())


def test_an_unwritable_path_is_refused(model, tmp_path):
    with pytest.raises(OutputError, match="does not exist"):
        write_report(model, ["a"], path=tmp_path / "missing" / "report.html")


def test_command(example, tmp_path, capsys):
    model, output = str(tmp_path / "tickets.topicboost"), tmp_path / "report.html"
    assert run(["train", str(example), "-o", model]) == 0
    assert run(["report", model, str(example), "-o", str(output)]) == 0
    html = output.read_text("utf-8")
    assert sections(html) == [*SCORED, *PREDICTED, "topics"]
    assert "<title>tickets on tickets.csv</title>" in html and str(tmp_path) not in html

    assert run(["report", model, str(example), "-o", model]) == 1
    assert "also an input" in capsys.readouterr().err

    script = "import sys, topicboost.cli as c; sys.exit(c.run(sys.argv[1:]) or 'sklearn' in sys.modules)"
    unlabelled = example.with_name("new_tickets.csv")
    subprocess.run([sys.executable, "-c", script, "report", model, unlabelled, "-o", output], check=True)
    assert sections(output.read_text("utf-8")) == [*PREDICTED, "topics"]


def test_20news_is_small(page, shared):
    train, test = (read(shared / "corpora" / "20news" / f"{split}.jsonl.gz") for split in ("train", "test"))
    classifier = TopicBoostClassifier().fit(train.texts[:1_000], train.labels[:1_000])
    assert len(page(classifier, test.texts, test.labels).encode()) < 5_000_000
