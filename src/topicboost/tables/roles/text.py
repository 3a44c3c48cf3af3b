"""Finding the text and its title: as in training, else by name, else by content."""

import re

from topicboost.tables.cells import quoted
from topicboost.tables.names import is_unnamed
from topicboost.tables.roles import Column, Roles, best_named
from topicboost.text.column_names import ID, LABEL, SIDES, TEXT, sides_of

_CLEARLY_MORE = 3
_BLANK_NAME = re.compile(r"\s*|Unnamed: \d+")


def choose_text(roles: Roles) -> None:
    """Complete the text, and any title, abstract and keywords."""
    if not roles.text and not _take_trained_text(roles):
        _detect_text(roles)
    # Unquoted delimiters push parts of a text into unnamed, nearly empty columns after it.
    after = roles.columns[roles.text[-1].place + 1 :] if roles.table.delimiter else []
    spare = [column for column in roles.free() if column.filled < 0.2 and _BLANK_NAME.fullmatch(column.key)]
    if after and set(after) <= set(spare):
        roles.spill = after
        roles.table.remarks.append("Any text that ran over into the unnamed columns was joined up.")


def _take_trained_text(roles: Roles) -> bool:
    trained = roles.request.trained
    text = roles.remembered(trained.text)
    if not text or len(text) < len(trained.text):
        return False
    # Without a header a place means little: the file may lack the label column, or have an id before it.
    same_shape = roles.width == trained.width and all(column.words >= 2 for column in text)
    if any(map(is_unnamed, trained.text)) and not same_shape:
        return False
    roles.text = text
    for side in (side for side in SIDES if getattr(trained, side) and side not in roles.sides):
        if found := roles.remembered([name := getattr(trained, side)]):
            roles.sides[side] = found[0]
        else:
            roles.table.remarks.append(f"It lacks the {side} column {name!r} that was used in training.")
    return True


def _detect_text(roles: Roles) -> None:
    trained, remarks = roles.request.trained.text, roles.table.remarks
    # A "subject" with a few repeated values is a category rather than a title.
    fitting = [each for each in roles.free() if not each.categories or 0 in map(each.rank, SIDES.values())]
    for order, side in sides_of([column.key for column in fitting]).items():
        roles.sides.setdefault(side, fitting[order])
    labels = roles.remembered(name for name in roles.request.trained.labels if not is_unnamed(name))
    reserved = {*(labels or best_named(roles.free(), LABEL)), *roles.extra.values()}
    free = [column for column in roles.free() if column not in reserved]
    roles.text = roles.free() if len(roles.columns) == 1 else _likeliest(free, bool(roles.sides))
    for side in ("abstract", "title", "keywords"):
        if not roles.text and side in roles.sides:
            roles.text = [roles.sides.pop(side)]
    found = quoted(column.name for column in roles.text)
    missing = f"lacks the text column {quoted(trained)} that was used in training"
    if len(roles.text) != 1:
        problem = f"has several columns that could be the text: {found}" if found else "has no column of text"
        advice = "Choose with --text (repeat it to use several), and --title for a title."
        raise roles.error(f"{missing}, and {problem}" if trained else problem, advice)
    if trained and len(roles.columns) > 1:
        remarks.append(f"It {missing}, so {found} was used.")
    prose = [column for column in free if column.prose and column.key and not column.lists]
    if unused := quoted(column.name for column in prose if column not in roles.text):
        remarks.append(f"Columns of prose left out: {unused}. To use several, repeat --text.")


def _likeliest(columns: list[Column], has_sides: bool) -> list[Column]:
    """The columns that could be the text: one, unless the table is ambiguous."""
    prose = [column for column in columns if column.prose]
    # "document" may hold file names and "comments" a count, so a name needs the content to agree.
    wordy = [column for column in columns if not column.figures]
    named = best_named(wordy, TEXT[:1]) or best_named(prose or wordy, TEXT, loosely=True)
    richer = [column for column in prose if named and all(_outranks(column, other) for other in named)]
    if candidates := richer or named or prose:
        most, *others = sorted(candidates, key=lambda column: -column.content)
        # Without names, a shorter column of prose could be a title that should not be dropped.
        has_title = any(is_unnamed(other.name) and other.filled > 0.5 for other in others)
        is_close = others and _CLEARLY_MORE * others[0].content >= most.content
        return candidates if has_title or is_close else [most]
    wordy = [] if has_sides else wordy  # Without prose, a title or an abstract stands in for the text.
    if len(phrases := [column for column in wordy if column.words >= 2]) == 1:
        return phrases
    return [column for column in wordy if column.texts and not column.categories and column.rank(ID) is None]


def _outranks(column: Column, named: Column) -> bool:
    """Whether a column has far more content than a named one that is mostly empty, stock or barely named."""
    is_weak = not best_named([named], TEXT) or len(column.counts) > _CLEARLY_MORE * len(named.counts)
    return is_weak and not column.lists and column.content > _CLEARLY_MORE * named.content
