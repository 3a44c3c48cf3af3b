import json

import polars as pl
import pytest

from topicboost.errors import DataError
from topicboost.tables import Columns, label_matcher, read

SETS = [("billing",), ("delivery",), ("login",), ("billing", "login"), ("delivery", "billing")] * 2
NAMES = ["billing", "delivery", "login"]


def text(number):
    return f"the words of document number {number}"


@pytest.fixture
def records(save):
    """Write JSON Lines with a text and the given further keys in each record."""
    return lambda extras: save(
        "".join(json.dumps({"text": text(n), **extra}) + "\n" for n, extra in enumerate(extras)), "data.jsonl"
    )


@pytest.fixture
def column(save):
    """Write a CSV file with the given cells in its label column."""
    return lambda cells, name="label": save([("text", name), *((text(n), c) for n, c in enumerate(cells))])


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("1.0", "0.0"), ("TRUE", "FALSE"), ("x", ""), ("Yes", "No")])
def test_columns_of_zeros_and_ones(save, load, yes, no):
    rows = [(text(n), *(yes if name in labels else no for name in NAMES)) for n, labels in enumerate(SETS)]
    path = save([("text", *NAMES), *rows, (text(10), no, no, no), (text(11), "", "", "")])
    found = load(path, label=tuple(NAMES))
    assert [set(row) for row in found.labels[:10]] == [set(labels) for labels in SETS]
    assert found.labels[10:] == [None if no == "" else (), None]
    assert load(path, trained=found.columns).labels == found.labels
    with pytest.raises(DataError, match="repeat --label"):
        load(path)


def test_a_stray_value_among_zeros_and_ones(save, load):
    rows = [(text(n), n % 2, 1 - n % 2) for n in range(9)] + [(text(9), -1, 0)]
    with pytest.raises(DataError, match="'-1', where the other rows have 0 or 1"):
        load(save([("text", "a", "b"), *rows]), label=("a", "b"))


@pytest.mark.parametrize(("header", "chosen"), [(("Labels", "Labels"), ()), (("a", "b"), ("a", "b"))])
def test_several_columns_of_names(save, load, header, chosen):
    rows = [(text(n), *labels, "")[:3] for n, labels in enumerate(SETS)]
    assert load(save([("text", *header), *rows]), label=chosen).labels == SETS


@pytest.mark.parametrize("spell", [json.dumps, lambda vector: str(vector).replace(",", ".")])
def test_vectors_are_named_by_position(column, spell):
    data = read(column(spell([int(place == n % 3) for place in range(3)]) for n in range(6)))
    assert data.labels == [["0"], ["1"], ["2"]] * 2


def test_lists_of_class_numbers_are_not_vectors(records, load):
    assert load(records({"label": row} for row in ([0], [0, 1], [1]))).labels == [("0",), ("0", "1"), ("1",)]


def test_mappings(records, load):
    found = load(records({"cats": {name: float(name in labels) for name in NAMES}} for labels in [*SETS, ()]))
    assert [set(row) for row in found.labels] == [*map(set, SETS), set()]


@pytest.mark.parametrize("mark", [";", "; ", "|", ", ", "#", " ", "\n", "、"])
def test_joined_labels_are_split_and_it_is_said(column, load, mark):
    found = load(column(map(mark.join, SETS), "Which areas apply?"))
    assert found.labels == SETS
    assert "--separator none" in found.notes


def test_the_separator_can_be_given_or_refused(column, load):
    assert load(column(map(" & ".join, SETS)), separator="&").labels == SETS
    whole = load(column(map(";".join, SETS)), separator="none")
    assert whole.labels[3] == ("billing;login",)
    assert load(column(map(";".join, SETS)), trained=whole.columns).labels == whole.labels


@pytest.mark.parametrize(
    "labels",
    [
        ["very negative", "negative", "neutral", "positive", "very positive"],
        ["credit", "card", "credit card", "product fault"],
        ["C", "C#", "C++", "Sci/Tech"],
        ["Food, drink", "Home, garden", "Travel"],
    ],
)
@pytest.mark.parametrize("name", ["label", "categories"])
def test_marks_inside_single_labels(column, load, labels, name):
    if name == "categories" and "credit" in labels:
        labels = [*labels, "late fee"]
    assert load(column(labels * 3, name)).labels == [(label,) for label in labels * 3]


def test_a_doubtful_cell_is_pointed_out(column, load):
    assert "give its --separator" in load(column(["billing;refund", "login;reset", "other"] * 3)).notes


def test_joined_labels_long_after_the_start(column, load):
    assert load(column(NAMES * 4_000 + ["billing; login"])).labels[-1] == ("billing", "login")
    with pytest.raises(DataError, match="--separator"):
        load(column(["a;b"] + ["c"] * 11_000 + ["a", "b"]))


def test_lists_without_quotes(column, load):
    assert load(column(f"[{', '.join(labels)}]" for labels in SETS)).labels == SETS


def test_dotted_names_pass_through_lists(records, load):
    path = records({"notes": [{"by": 1, "result": [{"choices": list(labels)}]}]} for labels in SETS)
    assert load(path, label=("notes.result.choices",)).labels == SETS
    with pytest.raises(DataError, match=r"a structure.*'notes\.result\.choices'"):
        load(path, label=("notes",))


def test_dotted_names_in_parquet(tmp_path, load, tickets):
    frame = pl.DataFrame([{"text": text, "meta": {"queue": label, "n": 1}} for text, label in tickets])
    frame.write_parquet(tmp_path / "data.parquet")
    assert load(tmp_path / "data.parquet", label=("meta.queue",)).pairs == tickets


def test_an_object_that_wraps_a_list(records, column, load):
    cells = [labels[0] if len(labels) == 1 else {"choices": list(labels)} for labels in SETS]
    assert load(records({"topic": cell} for cell in cells)).labels == SETS
    assert load(column(cell if isinstance(cell, str) else json.dumps(cell) for cell in cells)).labels == SETS


@pytest.mark.parametrize("cell", ['[[0, 5, "PER"]]', '{"name": "a"}', "{'a': 0.7, 'b': 0.3}"])
def test_a_structure_is_never_a_label(column, load, cell):
    with pytest.raises(DataError, match="a structure"):
        load(column(NAMES * 400 + [cell]))


def test_rejected_and_ignored_rows_are_unlabelled(records, load):
    found = load(records({"label": "a", "answer": answer} for answer in ("accept", "reject", "ignore")))
    assert found.labels == [("a",), None, None]
    assert "Rejected and ignored" in found.notes


@pytest.mark.parametrize(
    ("late", "chosen"), [({"label": "a"}, ()), ({"meta": {"queue": "a"}}, ("meta.queue",))]
)
def test_a_key_that_comes_late(records, load, late, chosen):
    early = [{"channel": "ab"[n % 2], "meta": {"pad": "x" * 1_000}} for n in range(4_500)]
    assert load(records([*early, late, late]), label=chosen).labels[-3:] == [None, ("a",), ("a",)]
    assert set(late) <= set(load(records([*early, late]), labels="none").source.header)


def test_labels_can_be_kept_as_written(column):
    path = column(["US", "us", "US"])
    assert read(path).labels == ["US"] * 3
    assert read(path, exact_labels=True).labels == ["US", "us", "US"]
    assert list(map(label_matcher(["US", "us", 1]), ["us", "Us", "1.0", "x"])) == ["us", "US", 1, "x"]


@pytest.mark.parametrize("need", ["required", "if any", "optional", "none"])
def test_a_named_column_is_honoured_or_is_an_error(column, save, load, need):
    with pytest.raises(DataError, match="no column 'Lable'"):
        load(column(NAMES), labels=need, label=("Lable",))
    with pytest.raises(DataError, match="no column 'Lable'"):
        load(save("__label__a one\n__label__b two\n", "data.txt"), labels=need, label=("Lable",))


def test_a_named_column_of_many_labels(column, load):
    assert (
        len(set(load(column([f"c{n % 1_000}" for n in range(3_000)], "code"), label=("code",)).labels))
        == 1_000
    )


def test_no_labels_points_onwards(save, load, tickets):
    for path in (save([["text"], *([text] for text, _ in tickets)]), save("one\ntwo\n", "data.txt")):
        with pytest.raises(DataError, match=r"topicboost topics.*--categories.*topicboost label"):
            load(path)


def test_the_label_of_an_old_model():
    assert Columns.from_json({"text": ["a"], "label": "b", "width": 2}).labels == ("b",)
