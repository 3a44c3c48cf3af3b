"""Finding the label: as in training, else by name, else by content."""

from topicboost.tables import names
from topicboost.tables.notes import quoted
from topicboost.tables.roles.layout import Chooser
from topicboost.tables.table import SAMPLE_ROWS
from topicboost.text.column_names import ID, LABEL

NO_LABELS = (
    "If nothing is labelled yet, `topicboost topics` shows what the documents are about, `topicboost train "
    "--categories FILE` starts from the names of your categories, and `topicboost label` helps to label."
)
UNTAUGHT_VERDICTS = {"reject", "ignore"}


def choose_labels(chooser: Chooser) -> None:
    """Complete the layout's label columns."""
    layout = chooser.layout
    layout.labels = layout.labels or _find_labels(chooser)
    if len(layout.labels) == 1:
        _check_not_an_id(chooser, layout.labels[0])
    # Some exports give each of a row's labels a column, all under one name.
    if not any(column.isdecimal() for column in chooser.request.chosen.labels):
        headings = set(map(chooser.heading, layout.labels))
        layout.labels += [place for place in chooser.free() if chooser.heading(place) in headings]
    layout.verdict = _find_verdict(chooser)


def _find_labels(chooser: Chooser) -> list[int]:
    """The places of the label columns: one, or those of training, or none if none is needed."""
    request, profiles, free = chooser.request, chooser.profiles, chooser.free()
    trained = request.trained.labels
    places = [place for column in trained if (place := chooser.remembered(column)) is not None]
    if len(places) == len(trained) > 0 and (len(trained) > 1 or not names.is_unnamed(trained[0])):
        return places
    named = chooser.best_named(free, LABEL, loosely=False)
    # A part of the 0/1 columns of training is not a column of labels.
    known = [place for place in free if len(trained) < 2 and request.knows(profiles[place].labels)]
    if request.labels == "optional":
        # Small numbers match a model's labels by chance, so they need the name or the place as well.
        sure = [place for place in known if place in places + named or not profiles[place].figures]
        found = sure or chooser.best_named(
            free, LABEL[: 1 if trained or request.known_labels else 2], loosely=False
        )
        return found[:1] if len(chooser.without_repeats(found)) == 1 else []
    reserved = {*chooser.layout.extra.values(), _find_verdict(chooser), *(places if len(trained) > 1 else ())}
    free = [place for place in free if place not in reserved]
    repeating = [place for place in free if profiles[place].categories]
    varying = [place for place in repeating if len(profiles[place].counts) > 1]
    # A file sorted by label shows only one in its sample, so a constant column may be the label too.
    whole_file = len(chooser.table.sample) < SAMPLE_ROWS
    candidates = chooser.without_repeats(
        [place for place in known if place in places]
        or [place for place in known if place in named]
        or known
        or named
        or chooser.best_named(repeating, LABEL, loosely=True)
        or ((varying or repeating) if whole_file else repeating)
        or (free if request.labels == "required" and len(free) == 1 and profiles[free[0]].texts else []),
    )
    listing = chooser.listing(candidates)
    if len(candidates) == 1:
        if trained and candidates != places:
            missing = f"the label column {quoted(trained)} that was used in training"
            chooser.layout.remarks.append(f"It lacks {missing}, so {listing} was used.")
        return candidates
    if request.labels == "if any":
        if candidates:
            chooser.layout.remarks.append(
                f"No label was read: it could be any of {listing}. Choose with --label."
            )
        return []
    if candidates:
        raise chooser.error(
            f"has several columns that could be the label: {listing}",
            "Choose one with --label, or repeat --label to use several, such as columns of 0 and 1.",
        )
    raise chooser.error("has no column of labels", f"Choose one with --label. {NO_LABELS}")


def _find_verdict(chooser: Chooser) -> int | None:
    """The column in which an annotator accepts or rejects the label that a tool proposed."""
    place = chooser.remembered("answer")
    values = set() if place is None else set(chooser.profiles[place].counts)
    return place if values and values <= {"accept", *UNTAUGHT_VERDICTS} else None


def _check_not_an_id(chooser: Chooser, place: int) -> None:
    """Refuse a label column whose values do not repeat."""
    profile, name, request = chooser.profiles[place], chooser.names[place], chooser.request
    labels = profile.labels
    if len(set(labels)) < 0.98 * len(labels) or request.knows(labels) or request.chosen.separator:
        return
    chosen = bool(request.chosen.labels) and chooser.rank(place, ID) is None
    vouched = chosen or chooser.rank(place, LABEL) is not None or name in request.trained.labels
    # One example of each label is a real way to start, and labels that take turns repeat after the sample.
    worded = not profile.prose and not any(character.isdigit() for label in labels for character in label)
    joined = any(mark in label for label in labels for mark in ";|,") and profile.words < 6
    if vouched and (worded or joined or len(chooser.table.sample) >= SAMPLE_ROWS):
        return
    if len(labels) >= (20 if vouched else 4):
        raise chooser.error(
            f"has a different value in nearly every row of {name!r}, so that is an id or a text, not a label",
            "Choose the labels with --label." + f" {NO_LABELS}" * (not vouched),
        )
