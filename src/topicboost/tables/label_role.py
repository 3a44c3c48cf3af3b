"""Finding the label: as in training, else by name, else by content."""

from collections import Counter

from topicboost.tables import names
from topicboost.tables.layout import Chooser
from topicboost.tables.notes import quoted
from topicboost.tables.table import SAMPLE_ROWS


def find_label(chooser: Chooser) -> int | None:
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
    whole_file = len(chooser.table.sample) < SAMPLE_ROWS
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
    if request.labels == "if any":
        if candidates:
            chooser.layout.remarks.append(
                f"No label was read: it could be any of {chooser.listing(candidates)}."
            )
        return None
    several = f"has several columns that could be the label: {chooser.listing(candidates)}"
    raise chooser.error(several if candidates else "has no column of labels", "Choose one with --label.")


def check_not_an_id(chooser: Chooser, place: int) -> None:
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


def find_separator(chooser: Chooser, place: int) -> str | None:
    """The mark between labels in cells such as `a; b`. Only a plural name shows that there are several."""
    profile, name = chooser.profiles[place], chooser.names[place]
    if profile.lists:
        return None
    for mark in "|;,":
        parts = Counter(part.strip() for text in profile.counts for part in text.split(mark))
        joined = [text for text in profile.counts if mark in text]
        # Under another name, only parts that also stand alone are worth a remark.
        plural = names.spoken(name) in names.PLURAL_LABELS
        if not any(
            parts[part.strip()] > 1 if plural else profile.holds(part)
            for text in joined
            for part in text.split(mark)
        ):
            continue
        if plural:
            chooser.layout.remarks.append(
                f"Cells of {name!r} were split into several labels at each {mark!r}."
            )
            return mark
        chooser.layout.remarks.append(
            f"A cell such as {quoted(joined[:1])} was read as one label. "
            "If it is several, name the column 'labels'."
        )
        break
    return None
