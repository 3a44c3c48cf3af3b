"""Nothing is lost: resuming, other files, other processes, a full disk, and being killed."""

import os
import random
import sqlite3
import threading
from contextlib import closing

import httpx
import pytest
from label_server import NAMES, read_rows, running, write_csv

from topicboost import LabellingProject, TopicBoostError
from topicboost.cli import run


def users_labels(project):
    return {row.text: row.labels for row in project.search(source="user", n=10**6)[0]}


def test_labels_follow_their_texts_when_the_file_is_sorted_and_extended(data, truth):
    with LabellingProject(data, categories=NAMES) as project:
        for row in range(20):
            project.label(row, truth[row])
        given = users_labels(project)
    texts = sorted(row["text"].replace(" ", "\r\n", 1) + " " for row in read_rows(data))
    write_csv(data, [(text, "new") for text in ["a new rose", *texts]], ["text", "batch"])
    with LabellingProject(data) as project:
        assert users_labels(project) == given and project.status().rows == len(truth) + 1
    assert sorted(path.name for path in data.parent.iterdir()) == ["rows.csv", "rows.labels.sqlite"]


def test_texts_that_left_the_file_still_teach(data, truth, tmp_path):
    with LabellingProject(data, categories=NAMES) as project:
        for row in range(40):
            project.label(row, truth[row])
    write_csv(data, [["a rocket in orbit"], ["flour and butter"]])
    with LabellingProject(data) as project:
        assert "no longer in the data: 40" in project.files.notes[-1]
        project.export(tmp_path / "done.csv")
    assert [row["label"] for row in read_rows(tmp_path / "done.csv")] == ["space", "kitchen"]


def test_an_added_file_stays_in_the_project(data, truth, tmp_path):
    more = write_csv(tmp_path / "more.csv", [["web", "a rocket in orbit"]], ["channel", "Text"])
    with LabellingProject(data, categories=NAMES) as project:
        project.files.add(more)
        project.label(len(truth), "space")
        with pytest.raises(TopicBoostError, match="already"):
            project.files.add(more)
        (tmp_path / "bad.xlsx").write_bytes(b"PK\x03\x04 broken")
        with pytest.raises(TopicBoostError, match=r"bad\.xlsx"):
            project.files.add(tmp_path / "bad.xlsx")
    with LabellingProject([data, more]) as project:
        assert project.status().rows == len(truth) + 1
    more.unlink()
    with LabellingProject(data) as project:
        project.export(tmp_path / "done.csv")
        last = read_rows(tmp_path / "done.csv")[-1]
        assert list(last.values())[:6] == ["", "a rocket in orbit", "web", "more.csv", "space", "user"]
        project.files.remove("more.csv")
        assert list(project.files) == ["rows.csv"]


def test_a_second_process_is_told_and_harms_nothing(project, data, capsys):
    project.label(0, "space")
    assert run(["label", str(data), "--no-browser"]) == 1
    assert "is open in another topicboost" in capsys.readouterr().err
    with pytest.raises(AssertionError, match="is open in another topicboost"), running(data, "--no-browser"):
        pass
    project.label(1, "space")
    assert project.status().by_user == 2


def test_a_full_disk_refuses_the_label_and_keeps_the_others(data, truth, tmp_path):
    with LabellingProject(data, categories=NAMES) as project:
        project.label(0, "space")
        project._store._database.execute("PRAGMA max_page_count = 1")  # SQLite then acts as on a full disk.
        with pytest.raises(TopicBoostError, match="Not saved: the disk is full"):
            project.label(range(1, 100), "garden")
        assert project.status().by_user == 1
        project.export(tmp_path / "rescued.csv")
        project._store._database.execute("PRAGMA max_page_count = 100000")
        project.label(range(1, 100), "garden")
    with LabellingProject(data) as project:
        assert project.status().by_user == 100


def test_a_deleted_project_is_not_written_to_in_silence(project):
    project.path.unlink()
    with pytest.raises(TopicBoostError, match=r"Not saved.*moved, replaced or deleted"):
        project.label(0, "space")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "Upgrade"),
        ("PRAGMA application_id = 7", "another program"),
        (None, "not a"),
    ],
)
def test_a_file_that_is_not_our_project_is_left_alone(data, statement, message):
    with LabellingProject(data) as project:
        path = project.path
    if statement:
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)
    else:
        path.write_text("text,label\n" * 100)
    before = path.read_bytes()
    with pytest.raises(TopicBoostError, match=message):
        LabellingProject(data)
    assert path.read_bytes() == before


def test_unusable_data_leaves_no_project_behind(tmp_path, data):
    (tmp_path / "empty.csv").write_text("text\n")
    for arguments in (["-"], [tmp_path / "missing.csv"], [tmp_path / "empty.csv"], [data, data]):
        with pytest.raises(TopicBoostError):
            LabellingProject(*arguments)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty.csv", "rows.csv"]


def test_no_saved_label_is_lost_to_sigkill(tmp_path):
    kills = 20 if os.environ.get("CI") else 2  # Each takes a few seconds.
    rows = [[f"{word} number {n}"] for n in range(1000) for word in ("rose", "rocket", "oven")]
    data, chance, saved = write_csv(tmp_path / "rows.csv", rows), random.Random(0), {}
    LabellingProject(data, categories=NAMES).close()
    for _ in range(kills):
        with running(data, "--no-browser") as (address, process):
            page = httpx.Client(base_url=address, headers={"X-Tab": "a"}, timeout=300, trust_env=False)
            page.post("api/claim")
            page.post("api/next", json={})
            threading.Timer(chance.uniform(0.05, 0.6), process.kill).start()
            with closing(page), pytest.raises(httpx.TransportError):
                while True:
                    row = page.post("api/next", json={}).json()["result"]["row"]
                    labels = [chance.choice(NAMES)]
                    page.post("api/label", json={"rows": [row], "labels": labels}).raise_for_status()
                    saved[rows[row][0]] = labels
            process.wait()
        with LabellingProject(data) as project:
            assert saved.items() <= users_labels(project).items()
    assert saved


def test_a_category_that_a_new_file_uses_cannot_be_undone_from_under_it(project, tmp_path):
    project.categories.add("cellar")
    project.files.add(write_csv(tmp_path / "more.csv", [["wine racks", "Cellar"]], ["text", "label"]))
    with pytest.raises(TopicBoostError, match="nothing to undo"):
        project.undo()
    assert project.status().counts["cellar"] == 1


def test_a_write_that_the_system_cuts_short_is_refused_whole(data):
    resource = pytest.importorskip("resource")
    with LabellingProject(data, categories=NAMES) as project:
        project.label(0, "space")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (project.path.stat().st_size, limits[1]))
        try:
            with pytest.raises(TopicBoostError, match="Not saved: the disk"):
                project.label(range(1, 100), "garden")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        project.label(1, "space")
    with LabellingProject(data) as project:
        assert project.status().counts == {"garden": 0, "kitchen": 0, "space": 2}
