import csv
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicboost.errors import DataError, LimitError, SettingError

HEADER = ("text", "label")


@pytest.mark.parametrize(
    "header", [[HEADER], [("What happened", "Queue")], [(" TEXT ", "Label ")], [(0, 1)], []]
)
@pytest.mark.parametrize(
    "form",
    [
        {},
        {"delimiter": ";"},
        {"delimiter": "\t"},
        {"delimiter": "|"},
        {"lineterminator": "\r"},
        {"quoting": csv.QUOTE_ALL},
        {"quoting": csv.QUOTE_ALL, "quotechar": "'"},
        {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"},
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252"},
        {"encoding": "utf-16", "delimiter": "\t", "name": "data.txt"},
        {"name": "export [1]*?.csv"},
    ],
    ids=str,
)
def test_usual_forms_read_alike(save, load, tickets, header, form):
    assert load(save(header + tickets, **form)).pairs == tickets


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([["sep=,"]], []),
        ([["Ticket export"], []], []),
        ([["Ticket export", ""], ["Exported", "2024-03-01"], ["", ""]], [[], ["", ""]]),
        ([["# exported on Monday", " by the help desk"]], []),
        ([], [["Total", "1250"]]),
        ([["```csv"]], [["```"]]),
    ],
)
def test_rows_round_the_table_are_left_out(save, load, tickets, above, below):
    assert load(save([*above, HEADER, *tickets, *below])).pairs == tickets


def test_files_joined_end_to_end(save, load, tickets):
    one = save([HEADER, *tickets], encoding="utf-8-sig").read_bytes()
    found = load(save(gzip.compress(one * 2), "both.csv.gz"))
    assert found.pairs == tickets * 2
    assert "Repeats of the header" in found.notes


def test_row_of_units_is_left_out(save, load, tickets):
    rows = [(*HEADER, "amount"), ("", "", "EUR"), *[(*row, 10 + n) for n, row in enumerate(tickets)]]
    assert load(save(rows)).pairs == tickets


def test_a_label_that_is_also_a_column_name_does_not_make_a_header(save, load, tickets):
    rows = [("complaint", "The driver was rude to my neighbour"), *[row[::-1] for row in tickets]]
    assert len(load(save(rows)).texts) == len(rows)


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("closing", ["plain words here", '"opens another one'])
def test_stray_quotes_swallow_no_rows(save, load, delimiter, closing):
    texts = [
        "some first words",
        "some other words",
        '"an open quote',
        "in the middle",
        closing,
        "last of all",
    ]
    pairs = list(zip(texts + texts[:2], "abababab", strict=True))
    found = load(save("".join(delimiter.join(row) + "\n" for row in [HEADER, *pairs])))
    assert found.pairs == pairs
    assert "quotes are part of the text" in found.notes


def test_what_parses_strictly_is_not_repaired(save, load, tickets):
    found = load(save([HEADER, *tickets[:2], ("My list\t1\nwidget\t2\nrefund", "billing")], delimiter="\t"))
    assert found.pairs == [*tickets[:2], ("My list\t1\nwidget\t2\nrefund", "billing")]
    assert "span lines that look like rows" in found.notes


def test_a_stray_quote_among_proper_ones_is_refused(save, load, tickets):
    with pytest.raises(DataError, match="line 8: a quoted cell"):
        load(save(save([HEADER, *tickets]).read_text() + '"Fast" it was not,delivery\n'))


def test_stray_quote_at_the_top_of_a_long_file(save, load):
    lines = ['a\t"never closed at all\n'] + [f"{'ab'[n % 2]}\tthis is line {n}\n" for n in range(30_000)]
    assert len(load(save("".join(lines), "data.tsv")).texts) == len(lines)


def test_cut_off_cell_is_refused(save, load, tickets):
    whole = save([HEADER, *tickets]).read_text()
    with pytest.raises(DataError, match="line 8: a quoted cell is not closed"):
        load(save(whole + '"First line\nsecond line\nthi'))


def test_ragged_rows(save, load, tickets):
    extra = "Late, wet, and torn,delivery\nNo label on this one\n"
    extra += "Fine,billing,,\n"
    found = load(save(save([HEADER, *tickets]).read_text() + extra))
    assert found.pairs[6:] == [
        ("Late, wet, and torn", "delivery"),
        ("No label on this one", ""),
        ("Fine", "billing"),
    ]
    assert "row 8" in found.notes and "row 9" in found.notes
    with pytest.raises(DataError, match="row 8 has 3 cells"):
        load(save([HEADER, *tickets, ("Wrong price shown", "billing", "see note")]))


def test_a_last_row_that_starts_with_total_and_has_a_label_is_kept(save, load, tickets):
    rows = [(text, str(10 + n % 2)) for n, (text, _) in enumerate(tickets)] + [("Total 2 days", "11")]
    assert load(save([HEADER, *rows])).pairs == rows


def test_further_header_rows_are_left_out(save, load, tickets):
    above = [("Start", "Q1", "Q2"), ("Start Date", "What about?", "Tell us more"), ['{"ImportId":"x"}'] * 3]
    rows = [(f"2025-03-1{n} 10:00", label, text) for n, (text, label) in enumerate(tickets)]
    assert load(save(above + rows * 2), label=("Q1",)).pairs == tickets * 2


def test_a_second_header_row_that_is_mostly_empty(save, load, tickets):
    above = [("Respondent", "Started", "About", "Details"), ("", "", "Response", "Open-Ended Response")]
    rows = [(n, f"2025-03-1{n}", label, text) for n, (text, label) in enumerate(tickets)]
    assert load(save(above + rows * 2), label=("About",)).pairs == tickets * 2


def test_semicolons_under_a_title_where_every_text_has_a_comma(save, load, tickets):
    rows = [(f"Guten Tag, hier ist Fall {n}", label) for n, (_, label) in enumerate(tickets * 2)]
    assert load(save([["Export, Team A"], [], ["Bemerkung", "Art"], *rows], delimiter=";")).pairs == rows


def test_a_first_row_with_a_missing_number_is_kept(save, load, tickets):
    rows = [(*row, n or "n/a") for n, row in enumerate(tickets * 2)]
    assert load(save([(*HEADER, "amount"), *rows])).pairs == tickets * 2


def test_spaces_after_the_delimiters(save, load, tickets):
    lines = [f'{label}, "{text}"\n' for text, label in tickets[:2] * 2]
    assert load(save("label, text\n" + "".join(lines))).pairs == tickets[:2] * 2


def test_a_footer_does_not_become_a_label(save, load, tickets):
    found = load(save([HEADER[::-1], *[row[::-1] for row in tickets], ["Printed on Monday"]]))
    assert found.pairs == [*tickets, ("Printed on Monday", "")]


def test_text_that_spills_into_unnamed_columns(save, load, tickets):
    rows = [
        ("v1", "v2", "", ""),
        *[(label, text, "", "") for text, label in tickets],
        ("billing", "a", " b", ""),
    ]
    found = load(save(rows))
    assert found.pairs == [*tickets, ("a, b", "billing")]
    assert found.rows == [list(row) for row in rows[1:]]


@pytest.mark.parametrize("piece", ["word ", "a line, with a comma\n"])
@pytest.mark.parametrize("place", [0, 3])
def test_two_megabyte_cell(save, load, tickets, piece, place):
    tickets.insert(place, (piece * (2_000_000 // len(piece)), "billing"))
    assert load(save([HEADER, *tickets])).pairs == tickets


def test_document_over_the_limit(save, load, tickets):
    with pytest.raises(LimitError, match="limit of 20,000,000"):
        load(save([HEADER, *tickets, ("word " * 4_000_001, "billing")]))


def test_cells_keep_their_spelling(save, load, tickets):
    rows = [
        (text, label)
        for (text, _), label in zip(tickets, ["007", "NA", " 007 ", "NA", "", "null"], strict=True)
    ]
    rows.append(("next\x85line\u2028and\0more\r\nstill", "NA"))
    found = load(save([HEADER, *rows * 5]))
    assert found.pairs[:7] == [(text, label.strip()) for text, label in rows]


def test_chinese_export(save, load):
    rows = [
        ("标题", "内容", "类别"),
        ("主队获胜", "今天的比赛非常精彩", "体育"),
        ("股市上涨", "投资者信心增强", "财经"),
    ]
    found = load(save(rows, encoding="gb18030"))
    assert (found.columns.title, found.pairs) == ("标题", [row[1:] for row in rows[1:]])
    assert "gb18030" in found.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (bytes(range(256)), "not text"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"PK\x03\x04 and so on", "not a workbook"),
        (b"PAR1\x15\x00", "Parquet"),
        (b"<html><body>", "web page"),
    ],
)
def test_files_that_hold_no_table(save, load, content, message):
    with pytest.raises(DataError, match=message):
        load(save(content))


def test_missing_file_and_web_address(load, tmp_path):
    with pytest.raises(DataError, match="No such file"):
        load(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="Download it first"):
        load("https://example.invalid/data.csv")


def test_damaged_bytes_need_an_encoding_and_are_counted(save, load):
    rows = [
        HEADER,
        *[("今天的比赛非常精彩，主队获胜", "体育"), ("股市大幅上涨，投资者信心增强", "财经")] * 4_000,
    ]
    path = save(save(rows).read_bytes() + b"\xff,x\n")
    with pytest.raises(DataError, match="--encoding"):
        load(path)
    assert "Damaged bytes" in load(path, encoding="utf-8").notes
    with pytest.raises(SettingError, match="klingon"):
        load(path, encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_long_after_an_ascii_start(save, load, tickets, encoding):
    rows = [HEADER, *[("plain words " * 100, "billing")] * 4_000, *tickets]
    assert load(save(rows, encoding=encoding)).pairs[-6:] == tickets


@pytest.mark.parametrize("word", ["café", "£20", "€5", "It’s “paid”", "Müller", "20°"])
def test_english_from_excel_with_one_special_character(save, load, word):
    rows = [(f"Please look at order {n} again", "ab"[n % 2]) for n in range(9)] + [
        (f"about {word} here", "a")
    ]
    assert load(save([HEADER, *rows], encoding="cp1252")).pairs == rows


def test_latin_2(save, load):
    rows = [(f"Przesyłka {n} nie dotarła, źle się zachowaliście i są skargi", "ab"[n % 2]) for n in range(9)]
    assert load(save([HEADER, *rows], encoding="iso8859-2")).pairs == rows


awkward = st.text(alphabet="ab1 ,;|\t\"'\\\r\n\x85é", max_size=20)
headers = st.sampled_from([["text", "label"], ["id", "text", "label"], ["Remark", "Queue", "a, b", 'c "d"']])
dialects = st.fixed_dictionaries({
    "delimiter": st.sampled_from(",;\t|"),
    "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    "name": st.sampled_from(["data.csv", "data.tsv", "data.txt"]),
})  # fmt: skip


def assert_read_back(save, load, header, rows, dialect):
    found = load(save([header, *rows], **dialect), labels="none", text=(header[header[0] == "id"],))
    assert (found.source.header, found.rows) == (header, rows)


@settings(max_examples=150)
@given(headers, dialects, st.data())
def test_whatever_the_csv_module_writes_is_read_back(save, load, header, dialect, data):
    row = st.lists(awkward, min_size=len(header), max_size=len(header))
    rows = data.draw(st.lists(row.filter(lambda cells: "".join(cells).strip(" ")), max_size=8))
    assert_read_back(save, load, header, rows, dialect)


@settings(max_examples=150)
@given(headers, dialects, awkward, st.integers(0, 19), st.integers(0, 3))
def test_plain_rows_around_one_awkward_cell(save, load, header, dialect, cell, row, column):
    rows = [[f"some words in row {n}", "ab"[n % 2], str(n), "x"][: len(header)] for n in range(20)]
    rows[row][column % len(header)] = cell
    assert_read_back(save, load, header, rows, dialect)


@given(st.lists(st.sampled_from([*'ab1 ,;\t"\n\r[]{}:', "text", "label", "__label__", "sep="]), max_size=40))
def test_any_text_is_read_or_refused_in_our_words(save, load, pieces):
    for name, labels in [("data.csv", "required"), ("data.txt", "optional"), ("data.json", "none")]:
        try:
            found = load(save("".join(pieces), name), labels=labels)
        except DataError as error:
            assert name in str(error)
        else:
            assert all(len(row) == len(found.source.header) for row in found.rows)


def test_a_spare_delimiter_after_every_row(save, load, tickets):
    assert load(save([HEADER, *((*row, "") for row in tickets)])).pairs == tickets
