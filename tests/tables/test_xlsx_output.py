import datetime
import shutil
import subprocess
from decimal import Decimal

import chromium
import openpyxl
import pytest

from topicboost.errors import OutputError
from topicboost.tables import read, write_rows
from topicboost.tables.output import xlsx

TEXTS = ["=1+1", "@SUM(A1)", "{=A1}", "+1", "http://example.org", "007", "1/2", "<r>a & b</r>", "_x0041_ 😀"]


def written(path, header, rows, **options):
    with write_rows(path, header, **options) as write:
        write(rows)
    return openpyxl.load_workbook(path).active


def test_header_filters_and_drop_down(tmp_path):
    labels = [f"a label, number {number}" for number in range(40)]
    rows = [["some words", None, 0.123456], ["other words", labels[0], 1.0]]
    sheet = written(tmp_path / "out.xlsx", ["text", "label", "confidence"], rows, choices={"label": labels})
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["C2"].value) == ("A2", "A1:C3", 0.1235)
    (rule,) = sheet.data_validations.dataValidation
    name, cells = rule.formula1.split("!")
    assert (str(rule.sqref), [cell.value for (cell,) in sheet.parent[name][cells]]) == ("B2:B3", labels)
    assert read(tmp_path / "out.xlsx").labels == [None, labels[0]]


def test_values_come_out_as_they_went_in(tmp_path, load):
    moment = datetime.datetime(2024, 3, 4, 5, 6, 7)
    same = ["some words to read", 123456789012345, 0.25, True, moment, moment.date(), moment.time()]
    as_text = [1234567890123456789, Decimal("12345678901234567890.12"), datetime.date(1850, 1, 2)]
    header = ["text", *"abcdefghi"]
    written(tmp_path / "out.xlsx", header, [same + as_text])
    assert load(tmp_path / "out.xlsx", labels="none").rows == [[*same, *map(str, as_text)]]


def test_an_error_cell_passes_through_and_is_no_label(tmp_path, load, tickets):
    book = openpyxl.Workbook()
    for row in [("text", "label"), *tickets, ("not looked up", "#N/A")]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    found = load(tmp_path / "in.xlsx")
    assert found.labels[-1] is None
    assert written(tmp_path / "out.xlsx", found.source.header, found.rows)["B8"].value == "#N/A"


@pytest.mark.parametrize("rows", [[["x" * 32_768]], [["😀" * 20_000]], [["x"]] * 10])
def test_past_excels_limits_nothing_is_lost(tmp_path, save, monkeypatch, rows):
    monkeypatch.setattr(xlsx, "_ROWS", 10)
    path = save("old", "out.xlsx")
    with pytest.raises(OutputError, match=r"Excel holds at most.*\.csv"):
        written(path, ["text"], rows)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_text_stays_text_in_libreoffice(tmp_path):
    chromium.require(shutil.which("soffice"), "LibreOffice")
    rows = [[text, "ab"[number % 2]] for number, text in enumerate(TEXTS)]
    written(tmp_path / "out.xlsx", ["text", "label"], rows, choices={"label": ["a", "b", "=1+1"]})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "out.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    book = openpyxl.load_workbook(tmp_path / "saved/out.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s"}
    assert read(tmp_path / "saved/out.xlsx").texts == read(tmp_path / "out.xlsx").texts == TEXTS
