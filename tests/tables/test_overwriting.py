import shutil

import pytest

from topicboost.errors import OutputError
from topicboost.tables import write_rows
from topicboost.tables.output.overwriting import check_no_labels_lost

HEADER = ["text", "Queue", "predicted"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")


def write(path, rows, **options):
    with write_rows(path, HEADER, **options) as write:
        write(rows)
    return path


@pytest.fixture(params=["out.csv", "out.xlsx", "out.jsonl.gz", "out.parquet"])
def output(request, tmp_path):
    return tmp_path / request.param


def test_an_untouched_output_may_be_replaced(output, tickets):
    check_no_labels_lost(write(output, [(*row, "billing") for row in tickets]), [])


@pytest.mark.parametrize("edited", [["login", "billing"], [None, "login"]])
def test_an_edited_output_is_kept(output, tickets, edited):
    rows = [[text, None, "billing"] for text, _ in tickets]
    write(output, rows)
    write(output, [*rows[:-1], [rows[-1][0], *edited]], replaceable=False)
    with pytest.raises(OutputError, match=r"edited.*--overwrite"):
        check_no_labels_lost(output, [])


def test_an_unknown_file_is_compared_with_the_inputs(output, save, tickets):
    copy = output.with_name(f"copy-{output.name}")
    shutil.copy(write(output, [(*row, "billing") for row in tickets]), copy)
    check_no_labels_lost(copy, [save([HEADER[:2], *tickets])])
    with pytest.raises(OutputError, match=r"would be lost \(rows: 1\)"):
        check_no_labels_lost(copy, [save([HEADER[:2], *tickets[1:]]), "-"])


def test_one_typed_label_is_enough(save, tickets):
    rows = [(text, "", "billing") for text, _ in tickets]
    check_no_labels_lost(save([HEADER, *rows]), [])
    with pytest.raises(OutputError, match="would be lost"):
        check_no_labels_lost(save([HEADER, *rows, ("the last one", "login", "billing")]), [])


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "old"), ("a.csv", "\n"), ("a.html", "<html>"), ("a", b"\0\1")]
)
def test_files_with_no_labels_may_be_replaced(save, name, content):
    check_no_labels_lost(save(content, name), [])


def test_a_table_that_cannot_be_read_is_kept(save):
    with pytest.raises(OutputError, match="may hold labels"):
        check_no_labels_lost(save('text,label\n"a, b",x\n"cut\noff'), [])


def test_a_labelling_project_is_kept(save):
    with pytest.raises(OutputError, match="labelling project"):
        check_no_labels_lost(save(b"SQLite format 3\0" + bytes(100), "tickets.project"), [])
