import re
import subprocess
import sys
from dataclasses import replace

import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st

from topicboost import LDABoostClassifier, TopicBoostClassifier, evaluate, read, write_report
from topicboost.cli import run
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError, OutputError
from topicboost.report import label_table, mail, scored
from topicboost.report.survey import Survey
from topicboost.text.documents import as_documents

SCORED = ["labels", "confusion", "confidence", "mistakes"]
PREDICTED = ["predictions", "doubts"]


def sections(html):
    """Apart from the one on unfamiliar documents, which has tests of its own."""
    return re.findall(r'<section id="(?!unfamiliar)(\w+)"', html)


def surveyed(model, texts, labels, size=1_000):
    survey, rows = Survey(model), label_rows(labels)[0]
    for start in range(0, len(texts), size):
        survey.add(as_documents(texts[start : start + size]), rows[start : start + size])
    return survey


def with_questions(texts, labels):
    pairs = zip(texts, labels, strict=True)
    return [label and [label, *["question"] * ("?" in text or "？" in text)] for text, label in pairs]


def test_sections_follow_the_labels_that_there_are(html_of, model, tickets):
    texts, labels = tickets
    assert sections(html_of(model, texts, labels)) == [*SCORED, *PREDICTED, "topics"]
    assert sections(html_of(model, texts, [label or "billing" for label in labels])) == [*SCORED, "topics"]
    assert sections(html_of(model, texts)) == [*PREDICTED, "topics"]
    assert html_of(model, texts, [None] * len(texts)) == html_of(model, texts)
    assert sections(html_of(replace(model, topic_model=None), texts)) == PREDICTED


def test_scores_and_topic_numbers_are_the_models(html_of, model, tickets):
    html, evaluation = html_of(model, *tickets), evaluate(model, *tickets)
    assert f">{evaluation.accuracy:.1%}<" in html and f">{evaluation.macro_f1:.3f}<" in html
    assert all(f"#{topic.number}</span> <bdi>{topic.name}</bdi>" in html for topic in model.topics)


@pytest.mark.parametrize("settings", [{}, {"topic_model": "passthrough"}])
def test_ldaboost(html_of, tickets, settings):
    texts, labels = tickets
    html = html_of(LDABoostClassifier(**settings).fit(texts[:60], labels[:60]), texts, labels)
    assert sections(html)[:4] == SCORED and '<mark class="for3">' in html


@pytest.mark.parametrize("several", [False, True])
def test_each_cell_holds_the_documents_that_it_counts(html_of, tickets, several):
    texts, labels = tickets
    labels = with_questions(texts, labels) if several else labels
    model = TopicBoostClassifier().fit(texts[:60], labels[:60]).model_
    survey = surveyed(model, texts, labels)
    assert set(survey.scored.by_pair) == set(survey.scored.result().confusion)
    for (true, predicted), shortlist in survey.scored.by_pair.items():
        for case in shortlist.cases:
            assert true in case.true and predicted in case.predicted and case.fields == (texts[case.row],)
    assert ("Micro-F1" in html_of(model, texts, labels)) == several


def test_mistakes_are_the_most_confident_whatever_the_batches(model, tickets):
    texts, labels = tickets
    answers = model.answer(texts)
    wrong = [row for row, label in enumerate(labels) if label and label != answers[row].predicted]
    wrong = [row for row in wrong if row >= 60]
    expected = sorted(wrong, key=lambda row: -answers[row].confidence)[:24]
    assert expected
    for size in (7, 1_000):
        assert [case.row for case in surveyed(model, texts, labels, size).scored.mistakes.cases] == expected


def test_what_is_kept_is_bounded(html_of, model, tickets, monkeypatch):
    monkeypatch.setattr(scored, "_MOST_PAIRS", 4)
    texts, labels = [*tickets[0], *["invoice " * 9_000] * 5], [*tickets[1], *["returns"] * 5]
    survey = surveyed(model, texts, labels, 10)
    assert len(survey.scored.by_pair) == 4
    assert [len(case.fields[0]) for case in survey.scored.mistakes.cases if case.row >= 135] == [10_000]
    assert html_of(model, texts, labels).count('class="panel" id="cell-') == 4


def test_the_excerpt_is_where_the_evidence_is(html_of, model):
    html = html_of(model, ["zzz " * 500 + "my password " + "zzz " * 500])
    assert ">password</mark>" in html and "zzz " * 150 not in html


def test_training_rows_are_recognised_and_the_rest_scored(html_of, model, tickets):
    texts, labels = tickets
    trained_on, rest = sum(map(bool, labels[:60])), evaluate(model, texts[60:], labels[60:])
    html = html_of(model, texts, labels)
    assert f"left out of the scores: {trained_on}." in html and f">{rest.accuracy:.1%}<" in html
    assert "95% interval {:.1%} to {:.1%}".format(*rest.interval) in html
    html = html_of(model, texts[:60], labels[:60])
    assert f"trained on all {trained_on} labelled" in html and "labels" not in sections(html)
    new = [row for row in range(60, len(texts)) if labels[row]][:trained_on]  # just as many, and no alarm
    assert 'id="overlap"' not in html_of(model, [texts[row] for row in new], [labels[row] for row in new])


def test_without_labels_the_estimate_leads(html_of, default_model):
    estimate = default_model.about["estimate"]
    html = html_of(default_model, documents(seed=5)[0])
    assert f'Estimated accuracy</dt><dd class="value">{estimate["accuracy"]:.1%}<' in html
    assert f"95% interval {estimate['low']:.1%} to {estimate['high']:.1%}" in html


def test_notices(html_of, model):
    html = html_of(model, ["my card", "", "my parcel"], [" Billing", "billing", "praise"])
    assert 'always gets wrong:\n<bdi class="tag">praise</bdi>' in html and "commonest label: 1." in html


@pytest.mark.parametrize("about", [{}, {"estimate": []}, {"estimate": {"accuracy": "x"}, "documents": "x"}])
def test_a_model_may_say_anything_about_itself(html_of, model, about):
    assert "and learned from" not in html_of(replace(model, about=about), ["my card"], ["billing"])


@given(st.text(st.characters(exclude_categories=()), max_size=600))
def test_any_text(html_of, model, text):
    assert html_of(model, [text, text + " card"], [None, "returns"], title=text).count("<html") == 1


def test_past_the_limit_the_weakest_labels_keep_their_documents(many_labels, monkeypatch):
    monkeypatch.setattr(label_table, "_MOST_CARDS", 20)
    gathered = surveyed(*many_labels).scored
    rows = label_table.label_rows_by_weakness(gathered.result(), gathered)
    cards = [len(row.missed.cases) + len(row.extra.cases) for row in rows]
    assert cards[:2] == [12, 12] and set(cards[2:]) == {1}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("From: a@example.org\r\nSubject: Late\r\nTo: b,\r\n c\r\n\r\nIt is\r\nlate.", "Late — It is late."),
        ("Von: a\nGesendet: Montag\nBetreff: Rechnung\nHallo", "Rechnung — Hallo"),
        ("发件人：小王\n主题：退货\n\n你好", "退货 — 你好"),
        ("Agent: hello\nCustomer: help\nnow", "Agent: hello Customer: help now"),
        ("From: a\nSubject: no body\n\n", "From: a Subject: no body"),
    ],
)
def test_only_a_mails_headers_are_skipped(text, shown):
    assert mail.one_line(text) == shown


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
    assert sections(html) == [*PREDICTED, "topics"]
    assert "<title>tickets on tickets.csv</title>" in html and str(tmp_path) not in html

    assert run(["report", model, str(example), "-o", model]) == 1
    assert "also an input" in capsys.readouterr().err

    script = "import sys, topicboost.cli as c; sys.exit(c.run(sys.argv[1:]) or 'sklearn' in sys.modules)"
    unlabelled = example.with_name("new_tickets.csv")
    subprocess.run([sys.executable, "-c", script, "report", model, unlabelled, "-o", output], check=True)
    assert sections(output.read_text("utf-8")) == [*PREDICTED, "topics"]


def test_20news_is_small(html_of, shared):
    train, test = (read(shared / "corpora" / "20news" / f"{split}.jsonl.gz") for split in ("train", "test"))
    classifier = TopicBoostClassifier().fit(train.texts[:1_000], train.labels[:1_000])
    assert len(html_of(classifier, test.texts, test.labels).encode()) < 5_000_000
