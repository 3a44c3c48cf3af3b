"""Finding the header of a grid of cells, below any title rows, or finding that there is none."""

from topicboost.tables.cells import Row, as_text, is_blank
from topicboost.tables.names import is_known, is_sure
from topicboost.tables.profiles import Profile, profiles, word_count
from topicboost.text.column_names import ABSTRACT, TEXT, TITLE, exact_rank, folded, rank

Top = tuple[list[str], int]  # the header, which is empty if there is none, and the number of rows above

_MOST_TITLE_ROWS, _BODY_ROWS = 20, 300


def is_text_name(cell: str, expected: set[str]) -> bool:
    """Whether the cell is a usual or an expected name for a column of text."""
    return exact_rank(cell, TEXT + TITLE + ABSTRACT) is not None or folded(cell) in expected


def has_names(rows: list[Row], expected: set[str]) -> bool:
    """Whether one of the first rows is a header of several columns, going by usual or expected names."""
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        found = [cell for cell in row if len(cell) < 300 and (is_known(cell) or folded(cell) in expected)]
        sure = any(map(is_sure, found))
        # Among plain lines, one such as "Question, please" or "review,please" is not a header.
        like_a_sentence = len(found) == 1 and not sure and all(cell.startswith(" ") for cell in row[1:])
        as_wide = sum(len(other) >= len(row) for other in rows[place:]) >= 0.7 * len(rows[place:])
        if found and len(row) > 1 and not like_a_sentence and (as_wide or (sure and not place)):
            return True
    return False


def find_top(grid: list[Row], expected: set[str]) -> Top:
    """Choose the row that looks least like the rows below it and most like a row of names."""
    places = [place for place, row in enumerate(grid) if not is_blank(row)]
    rows = [list(map(as_text, grid[place])) for place in places[:_BODY_ROWS]]
    if not rows:
        return [], 0
    if max(map(len, rows)) == 1:
        return _top_of_one_column([row[0] for row in rows], places, expected)
    counting = [str(number) for number in range(len(rows[0]))]
    if rows[0] == counting or (rows[0] == ["", *counting[:-1]] and len(counting) > 2):
        return rows[0], places[0]  # pandas numbers the columns that have no names.
    is_named = all(map(is_known, rows[0])) or not expected.isdisjoint(map(folded, rows[0]))
    if is_named and all(rows[0]) and len(rows[0]) >= max(2, *map(len, rows[:3])):
        return rows[0], places[0]
    header, titles, best_score, only_titles_above = list[str](), places[0], 0, True
    for order, (place, row) in enumerate(zip(places[:_MOST_TITLE_ROWS], rows, strict=False)):
        # Files joined end to end repeat their header, which must not make it look like data.
        below = [other for other in rows[order + 1 :] if other != row] or rows[order + 1 :]
        body = profiles(below, max(map(len, [row, *below[:50]])))
        cells = [cell.strip() for cell in row] + [""] * (len(body) - len(row))
        named = [_is_named(cell, column, expected) for cell, column in zip(cells, body, strict=True)]
        score = sum(map(_evidence, cells, named, body))
        used, filled = sum(column.filled > 0.5 for column in body), sum(map(bool, cells))
        sparse = used > 1 and (filled == 1 or 2 * filled < used or cells[0].startswith("# "))
        if score > best_score and (any(named) or (only_titles_above and not sparse)):
            header, titles, best_score = row, place, score
        if not sparse and any(map(Profile.fits, body, cells)):
            break
        only_titles_above &= sparse
        # Any other sparse row is a document that lacks its label or its text.
        misplaced = cells[0] and not body[0].prose and not body[0].fits(cells[0])
        if only_titles_above and not header and (len(row) == 1 or misplaced or place + 1 not in places):
            titles = places[order + 1]
    return header, titles


def is_more_header(row: Row, body: list[Profile]) -> bool:
    """Whether a row under the header is more of it: units, a rule, or the questions and ids of a survey."""
    cells = [(as_text(cell).strip(), column) for cell, column in zip(row, body, strict=False)]
    filled = [(cell, column) for cell, column in cells if cell]
    if not filled or any(column.fits(cell) for cell, column in filled):
        return False
    if all((len(cell) > 2 and not cell.strip("-: ")) or column.figures for cell, column in filled):
        return True
    # One new label, or one "n/a" over numbers, is no evidence. Several such oddities are.
    closed = [(cell, column) for cell, column in filled if column.categories and not column.figures]
    new_labels = [cell for cell, column in closed if min(column.counts.values()) > 1]
    no_figures = sum(1 if cell else column.filled / 2 for cell, column in cells if column.figures)
    is_question = any(cell.endswith(("?", "？")) for cell in new_labels)
    are_names = len(filled) > 1 and all(is_known(cell) for cell, _ in filled)
    return are_names or is_question or no_figures >= (1 if new_labels else 3)


def _top_of_one_column(cells: list[str], places: list[int], expected: set[str]) -> Top:
    for cell, place in zip(cells[:3], places, strict=False):
        if is_text_name(cell, expected) and place - 1 not in places:  # A gap sets it apart from a title.
            return [cell], place
    first, body = cells[0], Profile(cells[1:])
    is_brief = (word_count(first) <= 2 and " " not in first.strip()) or rank(first, TEXT) is not None
    return ([first], places[0]) if is_brief and body.prose and _is_like_name(first, body) else ([], 0)


def _is_named(cell: str, body: Profile, expected: set[str]) -> bool:
    could_be_value = body.texts and not body.prose and not body.figures
    return folded(cell) in expected or (is_sure(cell) if could_be_value else is_known(cell))


def _evidence(cell: str, named: bool, body: Profile) -> int:
    """Above zero if the cell looks like the name of the column `body`, below if like one of its values."""
    if not cell:
        return -1 if body.filled > 0.5 and not body.figures else 0
    if body.fits(cell):
        return -3
    if named or body.figures:
        return 3 if named else 2
    if body.prose:
        return 1 if _is_like_name(cell, body) else -1
    # A value seen nowhere else shows little where many labels are rare.
    return body.categories and (2 if len(body.texts) >= 10 and min(body.counts.values()) > 1 else 1)


def _is_like_name(cell: str, body: Profile) -> bool:
    return word_count(cell) <= min(3, body.words / 2) and not cell.endswith((".", "!", "。", "！"))
