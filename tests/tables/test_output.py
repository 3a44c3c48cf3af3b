import datetime
import decimal
import errno
import json
import os

import duckdb
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost.atomic import atomic_write, check_output
from topicboost.errors import OutputError
from topicboost.tables import check_format, with_added, write_rows


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "full"), OutputError)],
)
def test_a_failure_leaves_the_old_file(tmp_path, save, fault, raised):
    path = save("old")
    with pytest.raises(raised), atomic_write(path) as temporary:
        temporary.write_text("half")
        raise fault
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_permissions_and_links(tmp_path, save):
    existing = save("old")
    ordinary = existing.stat().st_mode
    existing.chmod(0o640)
    (tmp_path / "link").symlink_to(existing)
    for name in ("new", "link"):
        with atomic_write(tmp_path / name) as temporary:
            temporary.write_text("new")
            temporary.chmod(0o600)
    assert (tmp_path / "new").stat().st_mode == ordinary
    assert (existing.read_text(), existing.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(path) as temporary:
            temporary.write_text("sent")
        assert (reader.read(), path.is_fifo()) == (b"sent", True)


@pytest.mark.parametrize(
    ("name", "message"),
    [("data.csv", "also an input"), ("twin", "also an input"), ("docs/a/out", "inside the input"),
     ("docs", "is a folder"), ("absent/out", "does not exist")],
)  # fmt: skip
def test_outputs_refused_beforehand(tmp_path, save, name, message):
    save("x", "docs/a/1.txt")
    (tmp_path / "twin").hardlink_to(save("x"))
    with pytest.raises(OutputError, match=message):
        check_output(tmp_path / name, [tmp_path / "data.csv", tmp_path / "docs"])


@pytest.mark.parametrize("name", ["out.xls", "out", "out.parquet.gz"])
def test_unknown_format(tmp_path, name):
    with pytest.raises(OutputError, match=r"\.csv"):
        check_format(tmp_path / name)


def test_csv_is_safe_in_a_spreadsheet(tmp_path):
    with write_rows(tmp_path / "out.csv", ["=a", "b"]) as write:
        write([["=1+1", "-5"], ["@x", -0.5], ["+ more", None], ["- item", ["é", "b"]]])
    lines = ["\ufeff'=a,b", "'=1+1,-5", "'@x,-0.5", "'+ more,", '\'- item,"[""é"", ""b""]"', ""]
    assert (tmp_path / "out.csv").read_bytes().decode() == "\r\n".join(lines)


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.csv.gz", "out.jsonl", "out.parquet", "out.xlsx"])
@given(st.lists(st.text("a5 '=-@,;\t\"\r\né我", max_size=8), max_size=6))
def test_output_reads_back(tmp_path, load, tickets, name, texts):
    rows = [(text, [label]) for text, label in tickets] + [(text, ["-x", "b"]) for text in texts]
    with write_rows(tmp_path / name, ["text", "label"]) as write:
        write(rows[:2])
        write(rows[2:])
    assert load(tmp_path / name).pairs == [(text, "+".join(labels)) for text, labels in rows]


def test_standard_output_follows_the_input(save, load, capsys):
    like = load(save('{"text": "hi"}', "data.jsonl"), labels="none").source
    with write_rows(None, ["text", "n"], like=like) as write:
        write([["\ud800", float("nan")]])
        assert json.loads(capsys.readouterr().out) == {"text": "\ud800", "n": None}
    with write_rows(None, ["text", "n"]) as write:
        write([["a\rb", 1]])
    assert capsys.readouterr().out == 'text,n\n"a\rb",1\n'


def test_parquet_columns_come_out_unchanged(tmp_path, load):
    moment = datetime.datetime(2024, 3, 1, 12, 30)
    frame = pl.DataFrame({
        "text": ["one", None], 'a "b"': pl.Series([1, None], dtype=pl.Int16), "when": [moment, None],
        "zoned": [moment.replace(tzinfo=datetime.UTC), None], "raw": [b"\xff\x00a", None],
        "price": [decimal.Decimal("1.50"), None], "nested": [{"x": [1]}, None],
    })  # fmt: skip
    frame.write_parquet(tmp_path / "in.parquet")
    found = load(tmp_path / "in.parquet", labels="none")
    with write_rows(
        tmp_path / "out.parquet", [*found.source.header, "confidence"], like=found.source
    ) as write:
        write([[*row, 0.5] for row in found.rows])
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame.with_columns(confidence=0.5))


def test_added_columns_displace_old_ones_without_loss():
    header = with_added(["text", "Predicted", "previous_predicted"], ["predicted", "confidence"])
    assert header == ["text", "previous_Predicted_2", "previous_predicted", "predicted", "confidence"]


def test_unusual_parquet_values_come_out_unchanged(tmp_path, load):
    values = "'some words' AS text, 'nan'::DOUBLE, 'inf'::FLOAT, 'infinity'::DATE, {'x': '-inf'::DOUBLE}, "
    values += "'2024-03-04 05:06:07.123456789'::TIMESTAMP_NS, 12345678901234567890.123, MAP {1: 'a'}"
    paths = [tmp_path / "in.parquet", tmp_path / "out.parquet"]
    duckdb.sql(f"COPY (SELECT {values}) TO '{paths[0]}'")
    found = load(paths[0], labels="none")
    with write_rows(paths[1], found.source.header, like=found.source) as write:
        write(found.rows)
    before, after = (duckdb.sql(f"SELECT COLUMNS(*)::VARCHAR FROM '{path}'").fetchall() for path in paths)
    assert before == after


def test_json_numbers_keep_their_digits(tmp_path, save, load):
    lines = '{"text": "a", "id": 1234567890123456789, "sum": 1.10}\n{"text": "b", "id": 2.5, "sum": 0.1}\n'
    found = load(save(lines, "in.jsonl"), labels="none")
    for name in ("out.jsonl", "out.parquet"):
        with write_rows(tmp_path / name, found.source.header, like=found.source) as write:
            write(found.rows)
    assert (tmp_path / "out.jsonl").read_text() == lines
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [
        ("a", "1234567890123456789", 1.1),
        ("b", "2.5", 0.1),
    ]


def test_confidences_have_four_decimals(capsys):
    with write_rows(None, ["amount", "confidence", "confidence_2"]) as write:
        write([[0.123456, 0.5, 0.123456]])
    assert capsys.readouterr().out.splitlines()[1] == "0.123456,0.5000,0.1235"
