"""Which columns hold the text and the label: by the user's choice, by training, by name, then by content."""

from topicboost.errors import DataError
from topicboost.tables.columns import Columns
from topicboost.tables.roles.label import NO_LABELS, choose_labels
from topicboost.tables.roles.layout import Chooser
from topicboost.tables.roles.text import choose_text, find_spill


def choose_roles(chooser: Chooser) -> list[str]:
    """Fill in the chooser's layout. Returns the chosen columns that a format with fixed columns lacks."""
    layout, request, chosen = chooser.layout, chooser.request, chooser.request.chosen
    if not chooser.names:
        raise DataError(f"{chooser.name} is empty.")
    layout.extra = {column: chooser.chosen(column, "the option", shared=True) for column in request.extra}
    _take(chooser, chooser.table.fixed or chosen)
    # In lines and folders the format fixes the roles, so that a chosen column can only agree with them.
    given = [
        (chosen.text, layout.text),
        ([chosen.title], layout.sides.values()),
        (chosen.labels, layout.labels),
    ]
    unmatched = [
        name for names, places in given for name in names if name and chooser.find(name) not in places
    ]
    if not layout.text:
        choose_text(chooser)
    layout.spill = find_spill(chooser) if chooser.table.delimiter else []
    if request.labels == "none":
        layout.labels = []
    elif not chooser.table.fixed:
        choose_labels(chooser)
    elif request.labels == "required" and not layout.labels:
        raise DataError(
            f"{chooser.name} has no labels: it reads as {chooser.table.format}. Labels go in a column of "
            f"their own, or each label's files in a subfolder. {NO_LABELS}"
        )
    return unmatched


def _take(chooser: Chooser, columns: Columns) -> None:
    layout = chooser.layout
    for column in columns.text:
        layout.text.append(chooser.chosen(column, "--text"))
    if columns.title:
        layout.sides["title"] = chooser.chosen(columns.title, "--title")
    for column in dict.fromkeys(columns.labels):
        layout.labels.append(chooser.chosen(column, "--label"))
