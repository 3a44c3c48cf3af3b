"""Finding the label: as in training, else by name, else by content."""

from topicboost.tables.cells import quoted
from topicboost.tables.names import is_unnamed
from topicboost.tables.roles import Column, Roles, best_named, without_repeats
from topicboost.tables.table import SAMPLE_ROWS, Request
from topicboost.text.column_names import ID, LABEL

NO_LABELS = (
    "If nothing is labelled yet, `topicboost topics` shows what the documents are about, `topicboost train "
    "--categories FILE` starts from the names of your categories, and `topicboost label` helps to label."
)
UNTAUGHT_VERDICTS = {"reject", "ignore"}


def choose_labels(roles: Roles) -> None:
    """Complete the label columns."""
    request = roles.request
    if request.labels == "none":
        roles.labels = []
        return
    for column in roles.remembered(["answer"]):
        if column.counts and set(column.counts) <= {"accept", *UNTAUGHT_VERDICTS}:
            roles.verdict = column
    roles.labels = roles.labels or _find_labels(roles)
    if len(roles.labels) == 1 and not roles.table.fixed and _is_an_id(roles.labels[0], request):
        problem = f"has a different value in nearly every row of {roles.labels[0].name!r}, like an id"
        raise roles.error(problem, "Choose the labels with --label.")
    # Some exports give each of a row's labels a column, all under one name.
    if not any(map(str.isdecimal, request.chosen.labels)):
        headings = {column.heading for column in roles.labels}
        roles.labels += [column for column in roles.free() if column.heading in headings]


def _find_labels(roles: Roles) -> list[Column]:
    """The label columns: those of training, or one, or none if none is needed."""
    request, trained = roles.request, roles.request.trained.labels
    same = [] if roles.table.fixed else roles.remembered(trained)
    if len(same) == len(trained) > 0 and (len(trained) > 1 or not is_unnamed(trained[0])):
        return same
    candidates = [] if roles.table.fixed else without_repeats(_candidates(roles, same))
    found = quoted(column.name for column in candidates)
    if len(candidates) == 1:
        if trained and candidates != same:
            missing = f"the label column {quoted(trained)} that was used in training"
            roles.table.remarks.append(f"It lacks {missing}, so {found} was used.")
        return candidates
    if request.labels == "required" and candidates:
        advice = "Choose one with --label, or repeat --label to use several, such as columns of 0 and 1."
        raise roles.error(f"has several columns that could be the label: {found}", advice)
    if request.labels == "required":
        advice = "Choose a column with --label, or put each label's files in a subfolder."
        raise roles.error(f"has no labels, read as {roles.table.format}", f"{advice} {NO_LABELS}")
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
    repeating = [each for each in free if each.categories and not (each.figures and each.scattered)]
    # A file sorted by label shows only one in its sample, so there a constant column may be the label too.
    varying = [column for column in repeating if len(column.counts) > 1 or len(column.cells) >= SAMPLE_ROWS]
    guesses = best_named(repeating, LABEL, loosely=True) or varying or repeating
    # The only column left need not look like categories, but beyond a few rows its values must repeat.
    if request.labels == "required" and len(free) == 1 and not guesses:
        guesses = [column for column in free if 0 < len(column.counts) < max(4, 0.98 * len(column.texts))]
    return [] if all(column.scattered for column in guesses) else guesses


def _is_an_id(column: Column, request: Request) -> bool:
    """Whether the values never repeat, and are not one example of each label, as when starting out."""
    labels, characters = column.labels, set("".join(column.labels))
    if len(set(labels)) < max(20, 0.98 * len(labels)) or request.knows(labels) or request.chosen.separator:
        return False
    joined = column.words < 6 and characters & set(";|,")
    may_repeat_later = len(column.cells) >= SAMPLE_ROWS and column.rank(ID) is None
    return (column.prose or any(map(str.isdigit, characters))) and not joined and not may_repeat_later
