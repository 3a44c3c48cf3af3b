"""Which columns hold the text and the label: by the user's choice, by training, by name, then by content."""

from topicboost.errors import DataError
from topicboost.tables.columns import Columns, Request
from topicboost.tables.label_role import check_not_an_id, find_label, find_separator
from topicboost.tables.layout import Chooser, Layout
from topicboost.tables.notes import quoted
from topicboost.tables.table import Table
from topicboost.tables.text_role import SIDES, choose_text, find_spill


def find_layout(table: Table, name: str, request: Request) -> Layout:
    if not table.header:
        raise DataError(f"{name} is empty.")
    chooser = Chooser(table, name, request)
    if table.fixed:
        return _fixed(chooser, table.fixed)
    layout, chosen = chooser.layout, request.chosen
    for column in chosen.text:
        layout.text.append(chooser.chosen(column, "--text"))
    for side in SIDES:
        if column := getattr(chosen, side):
            layout.sides[side] = chooser.chosen(column, f"--{side}")
    wants_label = request.labels != "none"
    if chosen.label and (request.labels == "required" or chooser.find(chosen.label) is not None):
        layout.label = chooser.chosen(chosen.label, "--label")
    if not layout.text:
        choose_text(chooser)
    if table.delimiter:
        layout.spill = find_spill(chooser)
    if wants_label and layout.label is None:
        layout.label = find_label(chooser)
    if not wants_label:
        layout.label = None
    if layout.label is not None:
        layout.separator = find_separator(chooser, layout.label)
        if not layout.separator:
            check_not_an_id(chooser, layout.label)
    return layout


def _fixed(chooser: Chooser, fixed: Columns) -> Layout:
    """The layout of lines or a folder. The user's choices are for the tables read beside them."""
    layout, request = chooser.layout, chooser.request
    layout.text = [chooser.chosen(column, "--text") for column in fixed.text]
    layout.label = None if request.labels == "none" else chooser.find(fixed.label)
    if request.labels == "required" and layout.label is None:
        raise DataError(
            f"{chooser.name} has no labels: it reads as a document a line. Labels go in a column of their "
            "own, after a tab or a comma, or at the start of each line as __label__NAME."
        )
    if unused := [name for name in request.chosen.named() if name not in fixed.named()]:
        layout.remarks.append(f"It has no columns to choose from, so {quoted(unused)} did not apply.")
    return layout
