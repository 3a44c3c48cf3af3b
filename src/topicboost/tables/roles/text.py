"""Finding the text and its title: as in training, else by name, else by content."""

from topicboost.tables import names
from topicboost.tables.notes import quoted
from topicboost.tables.roles.layout import Chooser
from topicboost.text.column_names import ID, LABEL, SIDES, TEXT, sides_of

_CLEARLY_LONGER = 3


def choose_text(chooser: Chooser) -> None:
    """Give the layout its text, and any title, abstract and keywords."""
    if _take_trained_text(chooser):
        return
    _detect_text(chooser)
    others = {place: chooser.profiles[place] for place in _unlabelled(chooser) if chooser.own_name(place)}
    if unused := [place for place, profile in others.items() if profile.prose and not profile.lists]:
        remark = f"Columns of prose left out: {chooser.listing(unused)}. To use several, repeat --text."
        chooser.layout.remarks.append(remark)


def _take_trained_text(chooser: Chooser) -> bool:
    trained, layout = chooser.request.trained, chooser.layout
    places = [place for column in trained.text if (place := chooser.remembered(column)) is not None]
    if not places or len(places) < len(trained.text):
        return False
    sides = {side: chooser.remembered(getattr(trained, side)) for side in SIDES if side not in layout.sides}
    # Without a header a place means little: the file may lack the label column, or have an id before it.
    if any(map(names.is_unnamed, trained.text)):
        used = [place for place in (*places, *sides.values()) if place is not None]
        others = [chooser.profiles[place] for place in chooser.free() if place not in used]
        same_shape = chooser.width == trained.width and all(
            chooser.profiles[place].words >= 2 for place in places
        )
        if not same_shape and any(other.prose for other in others):
            return False
        if all(chooser.profiles[place].figures for place in places):
            return False
    layout.text = places
    for side, place in sides.items():
        if place is not None:
            layout.sides[side] = place
        elif column := getattr(trained, side):
            layout.remarks.append(f"It lacks the {side} column {column!r} that was used in training.")
    return True


def _detect_text(chooser: Chooser) -> None:
    layout, profiles, trained = chooser.layout, chooser.profiles, chooser.request.trained
    # A "subject" with a few repeated values is a category rather than a title.
    fitting = [
        place
        for place in chooser.free()
        if not profiles[place].categories or any(chooser.rank(place, role) == 0 for role in SIDES.values())
    ]
    for order, side in sides_of([chooser.own_name(place) for place in fitting]).items():
        layout.sides.setdefault(side, fitting[order])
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


def _unlabelled(chooser: Chooser) -> list[int]:
    """The free columns, but for those that are likely to be labels or are wanted for something else."""
    trained = [chooser.find(name) for name in chooser.request.trained.labels if not names.is_unnamed(name)]
    named = chooser.best_named(chooser.free(), LABEL, loosely=False)
    taken = {*({*trained} - {None} or named), *chooser.layout.extra.values()}
    return [place for place in chooser.free() if place not in taken]


def _text_candidates(chooser: Chooser) -> list[int]:
    profiles, free = chooser.profiles, _unlabelled(chooser)
    if len(chooser.names) == 1:
        return chooser.free()
    prose = [place for place in free if profiles[place].prose]
    # "document" may hold file names and "comments" a count, so a name needs the content to agree.
    wordy = [place for place in free if not profiles[place].figures]
    named = chooser.best_named(wordy, TEXT[:1], loosely=False) or chooser.best_named(
        prose or wordy, TEXT, loosely=True
    )
    richer = [place for place in prose if named and all(_outranks(chooser, place, other) for other in named)]
    named = richer or named
    if len(named) == 1:
        return named
    if not prose and not named:
        varied = [place for place in wordy if profiles[place].texts and not profiles[place].categories]
        ids = chooser.best_named(varied, ID, loosely=True)
        if chooser.layout.sides:
            return []
        phrases = [place for place in wordy if profiles[place].words >= 2]
        return phrases if len(phrases) == 1 else [place for place in varied if place not in ids]
    by_size = sorted(named or prose, key=lambda place: -profiles[place].content)
    sizes = [profiles[place].content for place in by_size]
    # Without names, a shorter column of prose could be a title that should not be dropped.
    nameless = (
        len(by_size) > 1 and names.is_unnamed(chooser.names[by_size[1]]) and profiles[by_size[1]].filled > 0.5
    )
    if len(sizes) > 1 and sizes[0] > _CLEARLY_LONGER * sizes[1] and not nameless:
        return by_size[:1]
    return sorted(by_size)


def _outranks(chooser: Chooser, place: int, named: int) -> bool:
    """Whether a column has far more to say than a named one that is mostly empty, stock or barely named."""
    own, other = chooser.profiles[place], chooser.profiles[named]
    is_exact = chooser.best_named([named], TEXT, loosely=False)
    is_weak = not is_exact or len(own.counts) > _CLEARLY_LONGER * len(other.counts)
    return is_weak and not own.lists and own.content > _CLEARLY_LONGER * other.content


def find_spill(chooser: Chooser) -> list[int]:
    """The unnamed, nearly empty last columns into which unquoted delimiters pushed parts of the text."""
    after = range(chooser.layout.text[-1] + 1, len(chooser.table.header))
    spilled = all(
        place in chooser.free()
        and not chooser.table.header[place].strip().startswith("column")
        and names.is_unnamed(chooser.table.header[place])
        and chooser.profiles[place].filled < 0.2
        for place in after
    )
    return list(after) if spilled else []
