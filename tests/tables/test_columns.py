import json

import pytest

from topicboost.errors import DataError, ModelFileError
from topicboost.tables import Columns, InputOptions, read

TRAINED = Columns(("Details",), labels=("Queue",))


def table(tickets, **columns):
    """Rows under the given names, each made by a format string of `n`, `text` and `label`."""
    made = [[cell.format(n=n, text=text, label=label) for cell in columns.values()]
            for n, (text, label) in enumerate(tickets)]  # fmt: skip
    return [list(columns), *made]


@pytest.mark.parametrize(
    "columns",
    [
        {"": "{n}", "text": "{text}", "label": "{label}"},
        {"Ticket": "T-{n}", "Opened": "2024-03-1{n}", "Details": "{text}", "Queue": "{label}"},
        {"document": "file{n}.txt", "Notes": "{text}", "category": "{label}", "status": "open"},
        {"reviewText": "{text}", "comments": "{n}", "Product category": "{label}"},
        {"text": "{text}", "subject": "{label}"},
        {"text": "{text}", "Queue": "{label}", "predicted": "billing", "confidence": "0.5"},
    ],
    ids=str,
)
def test_found_by_name_or_content(save, load, tickets, columns):
    assert load(save(table(tickets, **columns))).pairs == tickets


def test_fields_of_a_paper(save, load, tickets):
    rows = table(
        tickets, Title="Paper {n}", Abstract="On {n}", Keywords="k{n}", Body="{text}", Class="{label}"
    )
    assert load(save(rows)).columns == Columns(("Body",), "Title", ("Class",), "Abstract", "Keywords")


def test_a_title_alone_is_the_text(save, load, tickets):
    assert load(save(table(tickets, headline="{text}", label="{label}"))).columns.text == ("headline",)


def test_chosen_by_name_or_number(save, load, tickets):
    path = save(table(tickets, first="{text}", second="and {text}", kind="{label}"))
    found = load(path, text=(" FIRST ", "2"), label=("3",))
    assert found.columns == Columns(("first", "second"), labels=("kind",))
    assert found.texts[0] == f"{tickets[0][0]}\n\nand {tickets[0][0]}"
    with pytest.raises(DataError, match=r"no column 'third'.* 2 'second'.*--text"):
        load(path, text=("third",))
    with pytest.raises(DataError, match="two roles"):
        load(path, text=("1",), label=("first",))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"first": "{text}", "second": "{text}", "label": "{label}"}, "'first', 'second'.*--text"),
        ({"text": "{text}", "team": "{label}", "queue": "{label}"}, "'team', 'queue'.*--label"),
        ({"text": "{text}", "id": "{n}"}, "no labels.*--label"),
    ],
)
def test_ambiguity_names_the_option(save, load, tickets, columns, message):
    with pytest.raises(DataError, match=message):
        load(save(table(tickets, **columns)))


def test_an_id_chosen_as_the_label(save, load, tickets):
    with pytest.raises(DataError, match="an id"):
        load(save(table(tickets * 5, ref="T{n}", text="{text}", label="{label}")), label=("ref",))


def test_a_sorted_file_is_not_given_the_wrong_label(save, load):
    rows = [(f"the text of row {n}", "early" if n < 2_000 else "late", n % 3) for n in range(3_000)]
    with pytest.raises(DataError, match="--label"):
        load(save([("text", "era", "floor"), *rows]))


def test_trained_columns_win_over_usual_names(save, load, tickets):
    rows = table(tickets, text="other words in row {n}", DETAILS="{text}", label="x", queue="{label}")
    assert load(save(rows), trained=TRAINED).pairs == tickets


def test_a_missing_trained_column_is_announced_or_refused(save, load, tickets):
    found = load(save(table(tickets, id="{n}", note="{text}")), labels="none", trained=TRAINED)
    assert found.texts == [text for text, _ in tickets]
    assert "lacks the text column 'Details'" in found.notes
    with pytest.raises(DataError, match=r"lacks the text column 'Details'.*--text"):
        load(save(table(tickets, first="{text}", second="{text}")), labels="none", trained=TRAINED)


@pytest.mark.parametrize("header", [[], ["Details"], ["text"], ["remark"]])
@pytest.mark.parametrize("quoted", [True, False])
def test_one_column(save, load, tickets, header, quoted):
    texts = [text for text, _ in tickets]
    content = [[line] for line in header + texts] if quoted else "\n".join(header + texts)
    assert load(save(content), labels="optional", trained=TRAINED).texts == texts


def test_places_from_a_headerless_file_are_not_trusted_in_another_shape(save, load, tickets):
    trained = load(save([row[::-1] for row in tickets])).columns
    assert load(save(tickets), trained=trained, known_labels=["billing", "delivery"]).pairs == tickets
    wider = save([(label, f"a short title {n}", text) for n, (text, label) in enumerate(tickets)])
    with pytest.raises(DataError, match="--text"):
        load(wider, labels="none", trained=trained)


def test_optional_labels_take_nothing_dubious(save, load, tickets):
    options = {"labels": "optional", "trained": TRAINED, "known_labels": ["Billing", "Delivery"]}
    assert load(save(table(tickets, Details="{text}", category="web")), **options).columns.labels == ()
    assert load(save(table(tickets, Details="{text}", truth="{label}")), **options).pairs == tickets


@pytest.mark.parametrize("header", [["Details", "Queue"], ["column1", "column2"]])
def test_a_filled_in_suggestion_file(save, load, tickets, header):
    trained = load(save([header, *tickets][header[0] == "column1" :])).columns
    rows = [(text, label if n < 2 else "", "billing", 0.5) for n, (text, label) in enumerate(tickets)]
    found = load(save([[*header, "predicted", "confidence"], *rows]), trained=trained)
    assert found.pairs == [row[:2] for row in rows]


def test_columns_survive_json():
    columns = Columns(("a", "b"), "t", ("l", "m"), separator=";", width=4)
    again = Columns.from_json(json.loads(json.dumps(columns.to_json())))
    assert (again, again.width) == (columns, 4)


@pytest.mark.parametrize(
    "value", [None, [], {"text": "a"}, {"text": [1]}, {"label": 3}, {"other": "x"}, {"width": "2"}]
)
def test_damaged_columns_are_refused(value):
    with pytest.raises(ModelFileError):
        Columns.from_json(value)


def test_two_columns_with_one_name_are_ambiguous(save, load, tickets):
    with pytest.raises(DataError, match="--text"):
        load(save([("text", "text", "label"), *[(text, text, label) for text, label in tickets]]))


def test_short_texts_that_repeat(save, load):
    rows = [("my card was lost", "x"), ("where is my parcel", "y")] * 10
    assert load(save([("a", "b"), ("---", "---"), *rows])).pairs == rows


@pytest.mark.parametrize(
    "remark",
    [lambda n: "" if n else "called the customer back", lambda n: "sent the usual reply to them again"],
)
def test_content_outranks_a_name(save, load, tickets, remark):
    found = load(
        save([("Issue", "Comments", "Category"), *((t, remark(n), c) for n, (t, c) in enumerate(tickets))])
    )
    assert found.pairs == tickets
    assert "prose left out: 'Comments'" in found.notes


@pytest.mark.parametrize("name", ["short_description", "Summary", "Subject"])
def test_usual_names_of_a_title(save, load, tickets, name):
    rows = table(tickets, **{name: "Case {n}"}, description="{text}", category="{label}")
    assert load(save(rows)).columns.title == name


def test_a_further_column_is_read_and_not_taken_for_the_label(save, load, tickets):
    found = load(save(table(tickets, text="{text}", team="{label}", channel="{label}!")), extra=["Channel"])
    assert found.pairs == tickets
    assert next(found.source.batches()).extra == {"Channel": [f"{label}!" for _, label in tickets]}


@pytest.mark.parametrize("other", ["2026-03-0{}", "{} March 2026", "2026-0{}", "0{}:30"])
def test_dates_are_never_guessed_as_the_label(save, load, tickets, other):
    rows = [(other.format(1 + n % 2), text) for n, (text, _) in enumerate(tickets * 3)]
    with pytest.raises(DataError, match="If nothing is labelled yet"):
        load(save([("when", "comment"), *rows]))


def test_a_column_of_rare_values_is_the_label_only_by_choice(save, load):
    path = save([("author", "text"), *((f"user{n // 2}", f"the text of row {n}") for n in range(200))])
    with pytest.raises(DataError, match="If nothing is labelled yet"):
        load(path)
    assert len(set(load(path, label=("author",)).labels)) == 100


@pytest.mark.parametrize(
    ("columns", "found"),
    [({}, ()), ({"Queue": "{label}"}, ("Queue",)), ({"category": "other"}, ("category",))],
)
def test_with_categories_no_other_column_is_guessed(save, tickets, columns, found):
    path = save(table(tickets, text="{text}", channel="via {label}", **columns))
    [given] = InputOptions().open_inputs([path], labels="if any", known_labels=["Billing", "Delivery"])
    assert given.source.columns.labels == found


def test_a_named_column_need_not_be_in_lines_that_follow_a_table(save, tickets):
    paths = [save(table(tickets, body="{text}")), save("one more\n", "more.txt")]
    assert read(*paths, text="body").texts[-1] == "one more"
