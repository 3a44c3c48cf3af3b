"""Which columns hold the text and the label: by the user's choice, by training, by name, then by content."""

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.columns import Columns, Request
from topicboost.tables.layout import Chooser, Layout
from topicboost.tables.notes import quoted
from topicboost.tables.table import Table

_SIDES = {"title": names.TITLE, "abstract": names.ABSTRACT, "keywords": names.KEYWORDS}
_CLEARLY_LONGER = 3


def find_layout(table: Table, name: str, request: Request) -> Layout:
    chooser = Chooser(table, name, request)
    if table.fixed:
        return _fixed(chooser, table.fixed)
    layout, chosen = chooser.layout, request.chosen
    for column in chosen.text:
        layout.text.append(chooser.chosen(column, "--text"))
    for side in _SIDES:
        if column := getattr(chosen, side):
            layout.sides[side] = chooser.chosen(column, f"--{side}")
    wants_label = request.labels != "none"
    if chosen.label and (request.labels == "required" or chooser.find(chosen.label) is not None):
        layout.label = chooser.chosen(chosen.label, "--label")
    if not layout.text and not _take_trained_text(chooser):
        _find_text(chooser)
    if table.delimiter:
        layout.spill = _spill(chooser)
    if wants_label and layout.label is None:
        layout.label = _find_label(chooser)
    if not wants_label:
        layout.label = None
    if layout.label is not None:
        _check_not_an_id(chooser, layout.label)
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


def _take_trained_text(chooser: Chooser) -> bool:
    trained, layout = chooser.request.trained, chooser.layout
    places = [place for column in trained.text if (place := chooser.remembered(column)) is not None]
    if not places or len(places) < len(trained.text):
        return False
    sides = {side: chooser.remembered(getattr(trained, side)) for side in _SIDES if side not in layout.sides}
    # Without a header a place means little: the file may lack the label column, or have an id before it.
    if any(map(names.is_unnamed, trained.text)):
        used = [place for place in (*places, *sides.values()) if place is not None]
        others = [chooser.profiles[place] for place in chooser.free() if place not in used]
        least = min(chooser.profiles[place].words for place in used)
        if any(other.prose and other.words > least for other in others) and least < 2.5:
            return False
    layout.text = places
    for side, place in sides.items():
        if place is not None:
            layout.sides[side] = place
        elif column := getattr(trained, side):
            layout.remarks.append(f"It lacks the {side} column {column!r} that was used in training.")
    return True


def _find_text(chooser: Chooser) -> None:
    layout, profiles, trained = chooser.layout, chooser.profiles, chooser.request.trained
    for side, role in _SIDES.items():
        # A "subject" with a few repeated values is a category rather than a title.
        fitting = [
            place
            for place in chooser.free()
            if names.rank(chooser.names[place], role) == 0 or not profiles[place].categories
        ]
        if side not in layout.sides and (named := chooser.best_named(fitting, role, loosely=False)):
            layout.sides[side] = named[0]
    candidates = _text_candidates(chooser)
    missing = f"lacks the text column {quoted(trained.text)} that was used in training"
    if len(candidates) > 1:
        problem = f"has several columns that could be the text: {chooser.listing(candidates)}"
        raise chooser.error(
            f"{missing}, and {problem}" if trained.text else problem,
            "Choose with --text (repeat it to use several), and --title for a title.",
        )
    stand_in = next((side for side in ("abstract", "title", "keywords") if side in layout.sides), None)
    if candidates:
        layout.text = candidates
    elif stand_in:
        layout.text = [layout.sides.pop(stand_in)]
    else:
        raise chooser.error(missing if trained.text else "has no column of text", "Choose one with --text.")
    if trained.text and len(chooser.names) > 1:
        layout.remarks.append(f"It {missing}, so {chooser.listing(layout.text)} was used.")


def _text_candidates(chooser: Chooser) -> list[int]:
    profiles, trained = chooser.profiles, chooser.request.trained
    labels = chooser.best_named(chooser.free(), names.LABEL, loosely=False)
    if (
        trained.label
        and not names.is_unnamed(trained.label)
        and (label := chooser.find(trained.label)) is not None
    ):
        labels = [label]
    free = [place for place in chooser.free() if place not in labels]
    if len(chooser.names) == 1:
        return free
    prose = [place for place in free if profiles[place].prose]
    # "document" may hold file names and "comments" a count, so a name needs the content to agree.
    wordy = [place for place in free if not profiles[place].figures]
    named = chooser.best_named(wordy, names.TEXT[:1], loosely=False) or chooser.best_named(
        prose or wordy, names.TEXT, loosely=True
    )
    if len(named) == 1:
        return named
    if not prose and not named:
        varied = [place for place in wordy if profiles[place].texts and not profiles[place].categories]
        ids = chooser.best_named(varied, names.ID, loosely=True)
        return [] if chooser.layout.sides else [place for place in varied if place not in ids]
    by_size = sorted(named or prose, key=lambda place: -profiles[place].length * profiles[place].filled)
    sizes = [profiles[place].length * profiles[place].filled for place in by_size]
    # Without names, a shorter column of prose could be a title that should not be dropped.
    nameless = (
        len(by_size) > 1 and names.is_unnamed(chooser.names[by_size[1]]) and profiles[by_size[1]].filled > 0.5
    )
    if len(sizes) > 1 and sizes[0] > _CLEARLY_LONGER * sizes[1] and not nameless:
        return by_size[:1]
    return sorted(by_size)


def _spill(chooser: Chooser) -> list[int]:
    after = range(chooser.layout.text[-1] + 1, len(chooser.table.header))
    spilled = all(
        place in chooser.free()
        and not chooser.table.header[place].strip().startswith("column")
        and names.is_unnamed(chooser.table.header[place])
        and chooser.profiles[place].filled < 0.2
        for place in after
    )
    return list(after) if spilled else []


def _find_label(chooser: Chooser) -> int | None:
    request, profiles, free = chooser.request, chooser.profiles, chooser.free()
    trained = request.trained.label
    place = chooser.remembered(trained)
    if trained and place is not None and not names.is_unnamed(trained):
        return place
    named = chooser.best_named(free, names.LABEL, loosely=False)
    known = [place for place in free if request.known_labels and request.knows(profiles[place].labels)]
    if request.labels == "optional":
        # Small numbers match a model's labels by chance, so they need the name or the place as well.
        sure = [other for other in known if other == place or other in named or not profiles[other].figures]
        plain = chooser.best_named(
            free, names.LABEL[: 1 if trained or request.known_labels else 2], loosely=False
        )
        found = sure or plain
        return found[0] if len(found) == 1 else None
    repeating = [place for place in free if profiles[place].categories]
    varying = [place for place in repeating if len(profiles[place].counts) > 1]
    # A file sorted by label shows only one in its sample, so a constant column may be the label too.
    whole_file = len(chooser.table.sample) < 1_000
    candidates = (
        ([place] if place in known else [other for other in known if other in named] or known)
        or named
        or chooser.best_named(repeating, names.LABEL, loosely=True)
        or ((varying or repeating) if whole_file else repeating)
        or (free if request.labels == "required" and len(free) == 1 and profiles[free[0]].texts else [])
    )
    if len(candidates) == 1:
        if trained and candidates != [place]:
            chooser.layout.remarks.append(
                f"It lacks the label column {trained!r} that was used in training, "
                f"so {chooser.listing(candidates)} was used."
            )
        return candidates[0]
    if not candidates and request.labels == "if any":
        return None
    several = f"has several columns that could be the label: {chooser.listing(candidates)}"
    raise chooser.error(several if candidates else "has no column of labels", "Choose one with --label.")


def _check_not_an_id(chooser: Chooser, place: int) -> None:
    profile = chooser.profiles[place]
    name, labels, request = chooser.names[place], profile.labels, chooser.request
    if request.knows(labels) or len(set(labels)) < 0.98 * len(labels):
        return
    # One example of each label is a real way to start, but then the name or the user says so.
    vouched = names.rank(name, names.LABEL) is not None or name == request.trained.label
    worded = not profile.prose and not any(character.isdigit() for label in labels for character in label)
    if vouched and worded:
        return
    if len(labels) >= (20 if vouched or (request.chosen.label and names.rank(name, names.ID) is None) else 4):
        raise chooser.error(
            f"has a different value in nearly every row of {name!r}, so that is an id or a text, not a label",
            "Choose the labels with --label.",
        )
