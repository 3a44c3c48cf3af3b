import threading
import time

import pytest
from corpus import EXAMPLE, THEMES, documents, tagged
from label_server import NAMES, read_rows, write_csv

from topicboost import LabellingProject, TopicBoostError, load, read
from topicboost.labelling import pool, stopping
from topicboost.labelling.snapshot import Snapshot


def answer(project, truth, n, every=10):
    questions = []
    for count in range(n):
        if count % every == 0:
            project.retrain()
        questions.append(project.next_question())
        project.label(questions[-1].row, truth[questions[-1].row])
    project.retrain()
    return questions


def test_from_names_to_a_finished_file(project, truth, data, tmp_path):
    before = data.read_bytes()
    assert project.status().estimate is None
    questions = answer(project, truth, 40)
    assert len({question.row for question in questions}) == 40
    assert [question.random for question in questions] == [False, False, False, True] * 10
    for question in questions:
        marked = any(weight for _, weight in question.body)
        assert "".join(piece for piece, _ in question.body) == project.text(question.row)
        assert bool(question.suggested) == bool(question.likely) == (not question.random)
        assert not (question.random and (marked or question.similar))

    status = project.status()
    assert (status.by_user, status.answers, status.unlabelled) == (40, 40, len(truth) - 40)
    assert status.estimate.random >= 10 and status.history[-1][:2] == (40, status.estimate.accuracy)

    project.export(tmp_path / "done.csv")
    rows = read_rows(tmp_path / "done.csv")
    assert list(rows[0]) == ["id", "text", "label", "label_source", "confidence"]
    assert [row["text"] for row in rows] == [row["text"] for row in read_rows(data)]
    assert {n for n, row in enumerate(rows) if row["label_source"] == "user"} == {q.row for q in questions}
    assert sum(row["label"] == label for row, label in zip(rows, truth, strict=True)) > 0.95 * len(truth)

    project.export(tmp_path / "done.xlsx")
    assert read(tmp_path / "done.xlsx").labels == [row["label"] for row in rows]
    project.save_model(tmp_path / "model")
    assert load(tmp_path / "model").predict(["rocket orbit comet"]).tolist() == ["space"]
    assert load(tmp_path / "model").about["columns"]["text"] == ["text"]
    with pytest.raises(TopicBoostError, match="also an input"):
        project.export(data)
    assert data.read_bytes() == before


def test_a_question_stands_until_answered_and_comes_back_on_undo(project):
    first = project.next_question().row
    assert project.next_question().row == first
    project.label(first, "space")
    project.retrain()
    second = project.next_question().row
    project.skip(second)
    assert project.next_question().row not in (first, second)
    assert project.undo() == f"Skipped row {second + 1}"
    assert project.next_question().row == second
    project.undo()
    assert project.next_question().row == first
    with pytest.raises(TopicBoostError, match="nothing to undo"):
        project.undo()


def test_an_answer_that_is_sent_twice_is_one_step(project):
    row = project.next_question().row
    project.label(row, "space")
    project.label(row, "space")
    project.undo()
    assert project.status().by_user == 0


def test_every_row_can_be_answered_without_retraining(tmp_path):
    texts = documents()[0][:50]
    with LabellingProject(write_csv(tmp_path / "a.csv", zip(texts)), categories=NAMES) as project:
        while question := project.next_question():
            project.label(question.row, "space")
        assert project.status().by_user == 50


def test_rename_merge_and_delete_are_undone_even_after_reopening(data):
    with LabellingProject(data, categories=NAMES) as project:
        for row, name in enumerate(NAMES):
            project.label(row, name)
        project.categories.edit("space", "sky")
        project.categories.merge("garden", into="kitchen")
        assert project.status().counts == {"kitchen": 2, "sky": 1}
        project.categories.delete("kitchen")
    with LabellingProject(data, categories=NAMES) as project:  # The listed names do not come back.
        assert project.status().counts == {"sky": 1} and project.status().by_user == 1
        for _ in range(3):
            project.undo()
        assert project.status().counts == dict.fromkeys(NAMES, 1)


def test_an_older_model_never_suggests_a_category_that_is_gone(project):
    project.retrain()
    project.categories.merge("garden", into="kitchen")
    project.categories.edit("space", "sky")
    assert {name for name, _, _ in project.next_question().likely} == {"kitchen", "sky"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: p.label(0, "cellar"), "no category “cellar”"),
        (lambda p: p.label(0, ["space", "garden"]), "one category"),
        (lambda p: p.label([0, 10**6], "space"), "no row 1000000"),
        (lambda p: p.label(-1, "space"), "no row -1"),
        (lambda p: p.categories.add(" "), "needs a name"),
        (lambda p: p.categories.add("a\x00"), "control"),
        (lambda p: p.categories.edit("space", "GARDEN"), "already"),
        (lambda p: p.categories.merge("space", "Space"), "itself"),
        (lambda p: p.search(source="me"), "source must be"),
    ],
)
def test_a_refused_change_changes_nothing(project, change, message):
    with pytest.raises(TopicBoostError, match=message):
        change(project)
    assert project.status().by_user == 0 and list(project.categories) == NAMES


def test_labels_in_the_file_are_taken_up_and_yield_to_the_user(tmp_path):
    with LabellingProject(EXAMPLE, tmp_path / "project") as project:
        assert project.status().from_files == 120
        project.label(0, "billing")
        project.categories.edit("account", "login")
        project.export(tmp_path / "done.csv")
    rows = read_rows(tmp_path / "done.csv")
    shown = [(row["previous_label"], row["label"], row["label_source"]) for row in rows[:2]]
    assert shown == [("account", "billing", "user"), ("account", "login", "file")]
    with LabellingProject(tmp_path / "done.csv") as again:  # The model's guesses are not taken for labels.
        assert again.status().from_files == 120 and "account" not in again.categories


def test_copies_share_an_answer_and_empty_rows_stay_empty(tmp_path):
    texts = [*documents()[0][:30], "", "=rose  tulip", "=rose tulip"]
    data = write_csv(tmp_path / "a.csv", enumerate(texts), ["id", "text"])
    with LabellingProject(data, categories=NAMES) as project:
        project.label(31, "space")
        project.export(tmp_path / "done.csv")
    shown = [(row["text"], row["label"], row["label_source"]) for row in read_rows(tmp_path / "done.csv")]
    assert shown[30:] == [("", "", ""), ("'=rose  tulip", "space", "user"), ("'=rose tulip", "space", "user")]


def test_multi_label_work(tmp_path):
    texts, truth = tagged()
    with LabellingProject(write_csv(tmp_path / "a.csv", zip(texts)), categories=NAMES) as project:
        project.multilabel = True
        answer(project, truth, 60, every=20)
        with pytest.raises(TopicBoostError, match="several categories"):
            project.multilabel = False
        project.export(tmp_path / "done.xlsx")
    final = read(tmp_path / "done.xlsx").labels
    assert sum(set(own or ()) == set(true) for own, true in zip(final, truth, strict=True)) > 0.8 * len(truth)


def test_search_by_words_category_and_source(project, truth):
    answer(project, truth, 12)
    rows, total = project.search("ROCKET orbit", n=3)
    assert len(rows) == 3 < total and all("rocket" in row.text and "orbit" in row.text for row in rows)
    rows, _ = project.search(category="garden", source="model", n=10)
    assert all(row.labels == ["garden"] == [truth[row.row]] for row in rows)
    assert [row.confidence for row in rows] == sorted((row.confidence for row in rows), reverse=True)
    assert project.search(source="user")[1] == 12 and project.search("(zebra")[1] == 0


def test_topics_cover_the_themes(project):
    topics = project.topics(3)
    themes = [next(name for name in NAMES if topic.words[0] in THEMES[name]) for topic in topics]
    assert sorted(themes) == NAMES and all(len(topic.examples) == 3 for topic in topics)


def test_a_slip_comes_up_until_it_is_confirmed(project, truth):
    for row in range(60):
        project.label(row, truth[row])
    wrong = next(name for name in NAMES if name != truth[7])
    project.label(7, wrong)
    doubt = project.doubtful_labels()[0]
    assert (doubt.row, doubt.labels, doubt.predicted) == (7, [wrong], [truth[7]])
    project.label(7, wrong)
    assert 7 not in [doubt.row for doubt in project.doubtful_labels()]


def test_a_missing_category_comes_up_as_an_unfamiliar_group(project, truth):
    project.categories.delete("space")
    for row in (row for row in range(90) if truth[row] != "space"):
        project.label(row, truth[row])
    assert {truth[example.row] for example in project.unfamiliar_groups()[0].examples} == {"space"}


def test_it_says_when_labels_have_stopped_paying(project, truth, monkeypatch):
    monkeypatch.setattr(stopping, "WINDOW", 30)
    answer(project, truth, 30)  # The names alone are in no text, so the first answers add much.
    assert project.status().gain > 0.2 and not project.status().stopped_paying
    answer(project, truth, 40)
    assert project.status().stopped_paying and project.status().gain < 0.01


def test_rows_chosen_by_hand_give_no_estimate(project, truth):
    for row in range(40):
        project.label(row, truth[row])
    project.retrain()
    assert project.status().estimate is None


def test_a_large_collection_is_learned_from_a_sample_and_labelled_whole(data, truth, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "SAMPLE_ROWS", 80)
    with LabellingProject(data, categories=NAMES) as project:
        for row in range(30):
            project.label(row, truth[row])
        project.export(tmp_path / "done.csv")
        assert project.retrain().about["documents"] == 30 and project.retrain().about["unlabelled"] <= 80
    labels = [row["label"] for row in read_rows(tmp_path / "done.csv")]
    assert sum(map(str.__eq__, labels, truth)) > 0.9 * len(truth)


def test_answering_goes_on_while_training_is_held_up(data, monkeypatch):
    with LabellingProject(data, categories=NAMES, background=True) as project:
        project.retrain()
        release, train = threading.Event(), Snapshot.train
        monkeypatch.setattr(Snapshot, "train", lambda *given: release.wait() and train(*given))
        for _ in range(5):
            project.label(project.next_question().row, "space")
        assert project.status().learning
        release.set()
        deadline = time.monotonic() + 120
        while project.status().learning and time.monotonic() < deadline:
            time.sleep(0.02)
        assert not project.status().learning
