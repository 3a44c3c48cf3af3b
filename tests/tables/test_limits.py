import gzip
import json
import zipfile

import duckdb
import openpyxl
import pytest

from topicboost import limits
from topicboost.errors import LimitError
from topicboost.tables import InputOptions, read


def test_a_new_key_in_each_record(save):
    lines = (json.dumps({"text": "some words", f"key{n}": 1}) for n in range(limits.COLUMNS))
    with pytest.raises(LimitError, match="columns"):
        read(save("\n".join(lines), "data.jsonl"))


@pytest.mark.parametrize("depth", [limits.NESTING + 2, 5_000])
def test_deep_nesting(save, depth):
    with pytest.raises(LimitError, match="nested past the limit"):
        read(save('{"text": "some words", "x": ' + '{"a":' * depth + "1" + "}" * depth + "}\n", "data.jsonl"))


def test_json_is_refused_as_soon_as_it_unpacks_too_far(save, monkeypatch):
    monkeypatch.setattr(limits, "JSON_BYTES", 1_000_000)
    with pytest.raises(LimitError, match="1,250,000 or more unpacked bytes"):
        read(save(gzip.compress(b"[" + b" " * 9_000_000 + b"]"), "data.json.gz"))


def test_a_stray_cell_is_refused_and_a_stray_format_is_not(tmp_path, tickets):
    book, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    for row in [("text", "label"), *tickets]:
        book.active.append(row)
    book.active["CQ1048576"].number_format = "0.0"
    book.save(path)
    assert len(read(path)) == len(tickets)
    book.active["CQ1048576"] = "x"
    book.save(path)
    with pytest.raises(LimitError, match="CQ1048576"):
        read(path)


def test_long_parquet_rows_come_a_few_at_a_time(tmp_path, monkeypatch):
    path = tmp_path / "data.parquet"
    duckdb.sql(f"COPY (SELECT range, 'some words' AS text, repeat('x', 500000) FROM range(300)) TO '{path}'")
    batches = [[row[0] for row in batch.rows] for batch in InputOptions().open(path, "none").batches()]
    assert [number for batch in batches for number in batch] == list(range(300))
    assert max(map(len, batches)) < 150
    monkeypatch.setattr(limits, "JSON_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "PACKING_RATIO", 100)
    with pytest.raises(LimitError, match="unpacked bytes"):
        read(path)


@pytest.mark.parametrize(
    "gap",
    [
        '</table:table-row><table:table-row table:number-rows-repeated="900000"/><table:table-row>',
        '<table:table-cell table:number-columns-repeated="9000"/>',
    ],
)
def test_a_stray_cell_in_an_opendocument_sheet(tmp_path, gap):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        archive.writestr("content.xml", f"<table:table><table:table-row>{cell}{gap}{cell}</table:table-row>")
    with pytest.raises(LimitError, match="stray cells"):
        read(tmp_path / "data.ods")
