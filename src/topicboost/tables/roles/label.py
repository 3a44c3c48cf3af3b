"""Finding the label: as in training, else by name, else by content."""

from topicboost.errors import DataError
from topicboost.tables.cells import quoted
from topicboost.tables.names import is_unnamed
from topicboost.tables.roles import Column, Roles, best_named, names_of, without_repeats
from topicboost.tables.table import SAMPLE_ROWS
from topicboost.text.column_names import ID, LABEL

NO_LABELS = (
    "If nothing is labelled yet, `topicboost topics` shows what the documents are about, `topicboost train "
    "--categories FILE` starts from the names of your categories, and `topicboost label` helps to label."
)
UNTAUGHT_VERDICTS = {"reject", "ignore"}


def choose_labels(roles: Roles) -> None:
    """Complete the label columns."""
    request, table = roles.request, roles.table
    if table.fixed and request.labels == "required" and not roles.labels:
        raise DataError(
            f"{table.name} has no labels: it reads as {table.format}. Labels go in a column of "
            f"their own, or each label's files in a subfolder. {NO_LABELS}"
        )
    if request.labels == "none":
        roles.labels = []
    if table.fixed or request.labels == "none":
        return
    for column in roles.remembered(["answer"]):
        if column.counts and set(column.counts) <= {"accept", *UNTAUGHT_VERDICTS}:
            roles.verdict = column
    roles.labels = roles.labels or _find_labels(roles)
    if len(roles.labels) == 1:
        _check_not_an_id(roles, roles.labels[0])
    # Some exports give each of a row's labels a column, all under one name.
    if not any(map(str.isdecimal, request.chosen.labels)):
        headings = {column.heading for column in roles.labels}
        roles.labels += [column for column in roles.free() if column.heading in headings]


def _find_labels(roles: Roles) -> list[Column]:
    """The label columns: those of training, or one, or none if none is needed."""
    request, trained = roles.request, roles.request.trained.labels
    same = roles.remembered(trained)
    if len(same) == len(trained) > 0 and (len(trained) > 1 or not is_unnamed(trained[0])):
        return same
    candidates = without_repeats(_candidates(roles, same))
    found = quoted(names_of(candidates))
    if len(candidates) == 1:
        if trained and candidates != same:
            missing = f"the label column {quoted(trained)} that was used in training"
            roles.table.remarks.append(f"It lacks {missing}, so {found} was used.")
        return candidates
    if request.labels == "required" and candidates:
        advice = "Choose one with --label, or repeat --label to use several, such as columns of 0 and 1."
        raise roles.error(f"has several columns that could be the label: {found}", advice)
    if request.labels == "required":
        raise roles.error("has no column of labels", f"Choose one with --label. {NO_LABELS}")
    if candidates:
        roles.table.remarks.append(f"No label was read: it could be any of {found}. Choose with --label.")
    return []


def _candidates(roles: Roles, same: list[Column]) -> list[Column]:
    """The columns with the best evidence of being the label. `same` have the names or places of training."""
    request = roles.request
    were_several = len(request.trained.labels) > 1  # A part of the 0/1 columns is not a column of labels.
    reserved = {*roles.extra.values(), roles.verdict, *(same if were_several else ())}
    free = [column for column in roles.free() if column not in reserved]
    named = best_named(free, LABEL)
    known = [column for column in free if not were_several and request.knows(column.labels)]
    placed = [column for column in known if column in same]
    vouched = placed or [column for column in known if column in named]
    if request.labels == "optional":
        usual = LABEL[: 1 if request.trained.labels or request.known_labels else 2]
        # Small numbers match a model's labels by chance, so they need the name or the place as well.
        return vouched or [column for column in known if not column.figures] or best_named(free, usual)
    if known or named or (request.labels == "if any" and request.known_labels):
        return vouched or known or named
    repeating = [column for column in free if column.categories and not column.scattered]
    # A file sorted by label shows only one in its sample, so there a constant column may be the label too.
    varying = [column for column in repeating if len(column.counts) > 1 or len(column.cells) >= SAMPLE_ROWS]
    is_last = request.labels == "required" and len(free) == 1 and free[0].texts and not free[0].scattered
    return best_named(repeating, LABEL, loosely=True) or varying or repeating or (free if is_last else [])


def _check_not_an_id(roles: Roles, column: Column) -> None:
    """Refuse a label column whose values do not repeat."""
    labels, request = column.labels, roles.request
    if len(set(labels)) < 0.98 * len(labels) or request.knows(labels) or request.chosen.separator:
        return
    chosen = bool(request.chosen.labels) and column.rank(ID) is None
    vouched = chosen or column.rank(LABEL) is not None or column.name in request.trained.labels
    # One example of each label is a real way to start, and labels that take turns repeat after the sample.
    worded = not column.prose and not any(map(str.isdigit, "".join(labels)))
    joined = column.words < 6 and not set(";|,").isdisjoint("".join(labels))
    if vouched and (worded or joined or len(labels) < 20 or len(column.cells) >= SAMPLE_ROWS):
        return
    if len(labels) >= 4:
        problem = f"has a different value in nearly every row of {column.name!r}, so that is an id or a text"
        raise roles.error(problem, "Choose the labels with --label." + f" {NO_LABELS}" * (not vouched))
