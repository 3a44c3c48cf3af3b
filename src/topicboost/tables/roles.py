"""Which columns hold the text and the label: by the user's choice, by training, by name, then by content."""

from topicboost.errors import DataError
from topicboost.tables.columns import Columns
from topicboost.tables.label_role import NO_LABELS, check_not_an_id, find_labels, find_verdict, with_repeats
from topicboost.tables.layout import Chooser
from topicboost.tables.text_role import choose_text, find_spill


def choose_roles(chooser: Chooser) -> list[str]:
    """Fill in the chooser's layout. Returns the chosen columns that a format with fixed columns lacks."""
    layout, request, chosen = chooser.layout, chooser.request, chooser.request.chosen
    if not chooser.names:
        raise DataError(f"{chooser.name} is empty.")
    layout.extra = {column: chooser.chosen(column, "the option", shared=True) for column in request.extra}
    if fixed := chooser.table.fixed:
        _take(chooser, fixed)
        if request.labels == "required" and not layout.labels:
            raise DataError(
                f"{chooser.name} has no labels: it reads as {chooser.table.format}. Labels go in a column of "
                f"their own, or each label's files in a subfolder. {NO_LABELS}"
            )
        wanted = [
            (chosen.text, layout.text),
            ([chosen.title], layout.sides.values()),
            (chosen.labels, layout.labels),
        ]
        return [
            name for names, places in wanted for name in names if name and chooser.find(name) not in places
        ]
    _take(chooser, chosen)
    if not layout.text:
        choose_text(chooser)
    if chooser.table.delimiter:
        layout.spill = find_spill(chooser)
    if request.labels != "none":
        layout.labels = layout.labels or find_labels(chooser)
        if len(layout.labels) == 1:
            check_not_an_id(chooser, layout.labels[0])
        if not any(column.isdecimal() for column in chosen.labels):
            layout.labels = with_repeats(chooser, layout.labels)
        layout.verdict = find_verdict(chooser)
    return []


def _take(chooser: Chooser, columns: Columns) -> None:
    layout = chooser.layout
    for column in columns.text:
        layout.text.append(chooser.chosen(column, "--text"))
    if columns.title:
        layout.sides["title"] = chooser.chosen(columns.title, "--title")
    for column in dict.fromkeys(columns.labels):
        layout.labels.append(chooser.chosen(column, "--label"))
