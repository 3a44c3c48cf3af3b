"""Finding the header of a grid of cells, below any title rows, or finding that there is none."""

from typing import NamedTuple

from topicboost.tables import names
from topicboost.tables.cells import Row, as_text, is_blank
from topicboost.tables.profiles import Profile, is_figure, word_count
from topicboost.text.column_names import ABSTRACT, TEXT, TITLE, exact_rank, folded, rank

_MOST_TITLE_ROWS = 20
_BODY_ROWS = 300


class Top(NamedTuple):
    """The top of a grid."""

    header: list[str] | None
    titles: int  # rows above the header, or above the data where there is no header

    @property
    def height(self) -> int:
        """The number of rows above the data."""
        return self.titles + (self.header is not None)


def has_names(rows: list[Row], expected: set[str]) -> bool:
    """Whether one of the first rows is a header of several columns, going by usual or expected names."""
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        found = _known_names(row, expected) if len(row) > 1 else []
        sure = any(map(names.is_sure, found))
        # Among plain lines, one such as "Question, please" or "review,please" is not a header.
        like_a_sentence = len(found) == 1 and not sure and all(cell.startswith(" ") for cell in row[1:])
        as_wide = sum(len(other) >= len(row) for other in rows[place:]) >= 0.7 * len(rows[place:])
        if found and not like_a_sentence and (as_wide or (sure and not place)):
            return True
    return False


def find_top(rows: list[Row], expected: set[str]) -> Top:
    """Choose the row that looks least like the rows below it and most like a row of names."""
    filled = [place for place, row in enumerate(rows[: _BODY_ROWS + _MOST_TITLE_ROWS]) if not is_blank(row)]
    first = list(map(as_text, rows[filled[0]])) if filled else []
    is_named = all(map(names.is_known, first)) or not expected.isdisjoint(map(folded, first))
    if is_named and all(first) and len(first) >= max([2, *(len(rows[place]) for place in filled[1:3])]):
        return Top(first, filled[0])
    best, best_score = None, 0
    only_titles_above = True
    first_data = filled[0] if filled else 0
    for order, place in enumerate(filled[:_MOST_TITLE_ROWS]):
        cells = [as_text(cell).strip() for cell in rows[place]]
        # Files joined end to end repeat their header, which must not make it look like data.
        below = [rows[other] for other in filled[order + 1 :]]
        below = [row for row in below if row != rows[place]] or below
        body = Profile.of_columns(below, max(map(len, [cells, *below[:50]])))
        cells += [""] * (len(body) - len(cells))
        named = [_is_named(cell, column, expected) for cell, column in zip(cells, body, strict=True)]
        score = sum(map(_vote, cells, named, body)) + 10 * _counts_from_zero(cells, body)
        sparse = _is_sparse(cells, body)
        if score > best_score and (any(named) or (only_titles_above and not sparse)):
            best, best_score = place, score
        if not sparse and any(map(_is_like_data, cells, body)):
            break
        if not sparse:
            only_titles_above = False
        elif only_titles_above and _is_title(rows[place : place + 2], body):
            first_data = filled[min(order + 1, len(filled) - 1)]
    if best is None:
        return Top(None, first_data)
    return Top([as_text(cell) for cell in rows[best]], best)


def find_lone_header(rows: list[Row], expected: set[str], *, likely: bool = False) -> Top:
    """The header of a single column. Unless one is `likely`, only a usual or expected name counts."""
    filled = [(place, as_text(row[0])) for place, row in enumerate(rows[:_BODY_ROWS]) if not is_blank(row)]
    for order, (place, cell) in enumerate(filled[:3]):
        usual = exact_rank(cell, TEXT + TITLE + ABSTRACT) is not None
        set_apart = order == 0 or filled[order - 1][0] < place - 1
        if (usual or folded(cell) in expected) and (order == 0 or (likely and set_apart)):
            return Top([cell], place)
    if likely and filled:
        (place, cell), body = filled[0], Profile(cell for _, cell in filled[1:])
        one_word = word_count(cell) <= 2 and " " not in cell.strip()
        if body.prose and _is_like_name(cell, body) and (one_word or rank(cell, TEXT) is not None):
            return Top([cell], place)
    return Top(None, 0)


def is_more_header(row: Row, body: list[Profile]) -> bool:
    """Whether a row under the header is more of it: units, a rule, or the questions and ids of a survey."""
    cells = [(as_text(cell).strip(), column) for cell, column in zip(row, body, strict=False)]
    filled = [(cell, column) for cell, column in cells if cell]
    if not filled or any(_is_like_data(cell, column) for cell, column in filled):
        return False
    if all((len(cell) > 2 and not cell.strip("-: ")) or column.figures for cell, column in filled):
        return True
    # One new label, or one "n/a" over numbers, is no evidence. Several such oddities are.
    closed = [(cell, column) for cell, column in filled if column.categories and not column.figures]
    new_labels = [cell for cell, column in closed if min(column.counts.values()) > 1]
    no_figures = sum(1 if cell else column.filled / 2 for cell, column in cells if column.figures)
    is_question = any(cell.endswith(("?", "？")) for cell in new_labels)
    are_names = len(filled) > 1 and all(names.is_known(cell) for cell, _ in filled)
    return are_names or is_question or no_figures >= (1 if new_labels else 3)


def _known_names(row: list[str], expected: set[str]) -> list[str]:
    return [cell for cell in row if len(cell) < 300 and (names.is_known(cell) or folded(cell) in expected)]


def _is_named(cell: str, body: Profile, expected: set[str]) -> bool:
    could_be_value = bool(body.texts) and not body.prose and not body.figures
    return folded(cell) in expected or (names.is_sure(cell) if could_be_value else names.is_known(cell))


def _vote(cell: str, named: bool, body: Profile) -> int:
    """Above zero if the cell looks like the name of the column `body`, below if like one of its values."""
    if not cell:
        return -1 if body.filled > 0.5 and not body.figures else 0
    if _is_like_data(cell, body):
        return -3
    if named:
        return 3
    if body.figures:
        return 2
    if body.prose:
        return 1 if _is_like_name(cell, body) else -1
    if body.categories:
        # A value seen nowhere else says little where many labels are rare.
        return 2 if len(body.texts) >= 10 and min(body.counts.values()) > 1 else 1
    return 0


def _is_like_data(cell: str, body: Profile) -> bool:
    if body.lists:
        return cell.startswith("[") or body.holds(cell)
    return bool(cell) and (body.holds(cell) or (body.figures and is_figure(cell)))


def _is_like_name(cell: str, body: Profile) -> bool:
    return word_count(cell) <= min(3, body.words / 2) and not cell.endswith((".", "!", "。", "！"))


def _is_sparse(cells: list[str], body: list[Profile]) -> bool:
    """Whether the row fills too little of the table's width to be more than a title or a comment."""
    used = sum(column.filled > 0.5 for column in body)
    count = sum(map(bool, cells))
    return used > 1 and (count == 1 or 2 * count < used or cells[0].startswith("# "))


def _is_title(row_and_next: list[Row], body: list[Profile]) -> bool:
    """Whether a sparse row is a title, and not a document that lacks its label or its text."""
    row, first = row_and_next[0], as_text(row_and_next[0][0]).strip()
    misplaced = bool(first) and not body[0].prose and not _is_like_data(first, body[0])
    return len(row) == 1 or misplaced or is_blank(row_and_next[-1])


def _counts_from_zero(cells: list[str], body: list[Profile]) -> bool:
    """Whether this is the header 0, 1, 2 that pandas writes for columns with no names."""
    given = [cell for cell in cells if cell]
    counting = len(given) > 1 and given == [str(number) for number in range(len(given))]
    return counting and any(column.prose for column in body)
