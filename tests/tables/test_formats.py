import gzip
import json

import openpyxl
import pandas as pd
import polars as pl
import pytest

from topicboost.errors import DataError
from topicboost.tables import Columns, InputOptions, read


@pytest.fixture
def records(tickets):
    return [{"id": n, "text": text, "label": label} for n, (text, label) in enumerate(tickets)]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "shape",
    [
        json_lines,
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
        lambda records: json.dumps({"message": "ok", "errors": [], "result": {"items": records}}),
        lambda records: json_lines(
            {"data": {"text": r["text"]}, "meta": {"label": r["label"]}} for r in records
        ),
        lambda records: json.dumps(pd.DataFrame(records).to_dict("list")),
        *[
            lambda records, orient=orient: pd.DataFrame(records).to_json(orient=orient)
            for orient in ("columns", "index", "split", "table", "values")
        ],
    ],
)
@pytest.mark.parametrize("name", ["data.json", "data.jsonl", "data"])
def test_shapes_of_json(save, load, tickets, records, shape, name):
    assert load(save(shape(records), name)).pairs == tickets


def test_json_keeps_types_and_has_no_nan(save, load):
    lines = '{"text": NaN, "label": 1.0, "n": [1]}\n\n{"text": null, "label": ["a", " b"]}\n{"text": "hi"}'
    found = load(save(gzip.compress(lines.encode()), "data.jsonl.gz"))
    assert found.pairs == [("", "1"), ("", "a+b"), ("hi", "")]
    assert found.rows[0][1:] == [1.0, [1]]
    assert "empty text: 2" in found.notes


def test_one_json_record_with_a_list_in_it(save, load):
    assert load(save('{"text": "hi", "labels": ["a", "b"]}', "data.jsonl")).pairs == [("hi", "a+b")]


def test_bad_json_names_its_line(save, load, records):
    with pytest.raises(DataError, match="line 7: not valid JSON"):
        load(save(json_lines(records) + '{"text": "cut o', "data.jsonl"))


@pytest.mark.parametrize("cell", ['["a", "b"]', "['a', 'b']", "['a' 'b']", "('a', 'b')"])
def test_lists_of_labels_in_a_cell(save, load, cell):
    found = load(save([("text", "labels"), ("one", cell), ("two", "[]"), ("three", "[deleted]")]))
    assert found.labels == [("a", "b"), None, ("[deleted]",)]


def test_fasttext_lines(save, load):
    found = load(save("__label__a __label__b first, one\n\nsecond __label__b\nthird\n", "data.train"))
    assert found.pairs == [("first, one", "a+b"), ("second", "b"), ("third", "")]


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_mallet_lines(save, load, tickets, gap):
    lines = [gap.join([f"doc{n}", label, text]) for n, (text, label) in enumerate(tickets)]
    assert load(save("\n".join(lines), "data.txt")).pairs == tickets


@pytest.mark.parametrize(
    "lines",
    [
        [f"The printer on floor {n} is down, thanks" for n in range(9)],
        ["Hello, there", "", '"Quoted, is it?', "last"],
        ["No, thanks", "Well, maybe later", "Question, please"],
        ["[urgent] the printer is down", "{name} is not filled in"],
        ["发票开错了,请重开", "快递太慢,还没收到", "我要退货,尺码不对"],
        ['["quoted", thing] is what he said', "the parcel was late"],
        ["[1, 2] are the steps that fail", "the parcel was late"],
        ['["a", "b"] is what he typed', "the parcel was late"],
        ["review,please", "the printer is down", "the screen is dark"],
    ],
)
def test_plain_lines_are_a_document_each(save, load, lines):
    path = save("\n".join(lines), "data.txt")
    assert load(path, labels="optional", trained=Columns(("body",))).texts == lines
    with pytest.raises(DataError, match="label"):
        load(path)


def test_workbook(tmp_path, load, tickets):
    book = openpyxl.Workbook()
    book.active.append(["These notes explain the sheets that follow at some length. " * 20])
    for name in ("March", "April"):
        sheet = book.create_sheet(name)
        for row in [["Tickets"], [], [None, "text", "label"], *[[None, text, 1.0] for text, _ in tickets]]:
            sheet.append(row)
        sheet["C4"] = 2
        sheet.merge_cells("C4:C5")
    book.save(tmp_path / "data.xlsx")
    found = load(tmp_path / "data.xlsx")
    assert found.pairs == [(text, label) for (text, _), label in zip(tickets, "221111", strict=True)] * 2
    assert "'March', 'April'" in found.notes and "Sheets left out: 'Sheet'" in found.notes


def test_choosing_between_sheets(tmp_path, tickets):
    book, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    to_do = [[number, f"Still to be sorted, item {number}"] for number in range(50)]
    for name, rows in {"To do": [["id", "text"], *to_do], "Done": [["text", "label"], *tickets]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    for need in ("required", "if any", "optional", "none"):
        assert InputOptions().open(path, need).header == ["text", "label"]
    assert len(read(path, sheet=" to do")) == 50
    with pytest.raises(DataError, match="Its sheets are 'To do', 'Done'"):
        read(path, sheet="May")
    with pytest.raises(DataError, match="Sheets left out: 'To do'"):
        read(path, text="details")


def test_parquet_with_wildcards_in_its_name(tmp_path, load):
    pl.DataFrame({"text": ["one", None], "labels": [["a", "b"], []], "n": [1, 2]}).write_parquet(
        tmp_path / "x"
    )
    path = (tmp_path / "x").rename(tmp_path / "a[1]*.parquet")
    pl.DataFrame({"text": ["other"]}).write_parquet(tmp_path / "a1.parquet")
    assert load(path).rows == [["one", ["a", "b"], 1], [None, [], 2]]


def test_folder(tmp_path, save, load):
    save("今天的比赛非常精彩，主队在最后一分钟获胜", "news/sport/1.txt", "gb18030")
    save("Shares rose", "news/money/old/2.txt", "utf-8-sig")
    for clutter in ("news/README.md", "news/sport/.DS_Store", "news/money/readme.txt", "news/loose.txt"):
        save("not a document", clutter)
    save(bytes(range(256)), "news/money/chart.png")
    found = load(tmp_path / "news")
    assert found.pairs == [("Shares rose", "money"), ("今天的比赛非常精彩，主队在最后一分钟获胜", "sport")]
    assert all(part in found.notes for part in ("gb18030: 1", "utf-8", "chart.png", "loose.txt"))
    assert load(tmp_path / "news", labels="optional", known_labels=["x"]).columns.labels == ()
    assert load(tmp_path / "news/sport", labels="optional").source.header == ["file", "text"]


@pytest.mark.parametrize(
    ("file", "message"),
    [("train/a/1.txt", "not labels"), ("1.txt", "no labels"), ("a.csv", "tables"), (".x", "no doc")],
)
def test_folders_that_are_not_a_folder_per_label(tmp_path, save, load, file, message):
    save("some words", file)
    with pytest.raises(DataError, match=message):
        load(tmp_path)


def test_fasttext_labels_with_spaces_and_an_unlabelled_first_line(save, load):
    lines = "no label yet\n" + "__label__customer billing\tone\n__label__customer login\ttwo\n" * 2
    assert load(save(lines, "data.txt")).pairs[:3] == [
        ("no label yet", ""),
        ("one", "customer billing"),
        ("two", "customer login"),
    ]


def test_sheets_for_training_and_testing_are_not_joined(tmp_path, tickets):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        for name in ("Train", "test set"):
            pd.DataFrame(tickets, columns=["text", "label"]).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(DataError, match="--sheet"):
        read(tmp_path / "data.xlsx")


def test_a_model_is_not_data(tmp_path, default_model):
    default_model.save(tmp_path / "model")
    with pytest.raises(DataError, match="all the labelled files"):
        read(tmp_path / "model")


def test_opendocument_sheet(shared, load):
    assert len(load(shared / "inputs/parsing/merged.ods").texts) == 30
