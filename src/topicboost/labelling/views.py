"""Rows as the user sees them: in lists, and one at a time with the model's reasons."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from topicboost.labelling.categories import Ids
from topicboost.labelling.collection import BY_MODEL, Collection
from topicboost.labelling.results import ListedRow, Piece, Question
from topicboost.labelling.row_labels import Labelling
from topicboost.labelling.snapshot import Snapshot
from topicboost.model.explanation import Evidence
from topicboost.report import mail
from topicboost.text.documents import Documents

BY_USER, BY_FILE, SKIPPED = "user", "file", "skipped"
SOURCES = (BY_USER, BY_FILE, BY_MODEL, SKIPPED)
_LINE_CHARACTERS = 300
_SHOWN_CHARACTERS = 10_000  # Of each field: ten minutes' reading, and quick to explain.
_LIKELY, _EXPLAINED, _WORDS = 5, 3, 4  # categories, those of them that come with words, and words for each
_SIMILAR = 5
_FAINTEST = 0.35  # of the strongest word's weight. Fainter ones are mostly function words.


@dataclass(frozen=True)
class View:
    """The labels as they stand, with the latest model, which may be a little older than they are."""

    collection: Collection
    labelling: Labelling
    names: dict[str, str]
    current: Callable[[Iterable[str]], Ids]  # what categories have become
    snapshot: Snapshot

    def named(self, ids: Iterable[str]) -> list[str]:
        """The names that these categories now have."""
        return [self.names[key] for key in self.current(ids) if key in self.names]

    def line(self, row: int) -> str:
        """The row's opening, on one line."""
        fields = self.collection.fields_of(row).values()
        text = " — ".join(mail.one_line(field[:_SHOWN_CHARACTERS]) for field in fields)
        return text if len(text) <= _LINE_CHARACTERS else f"{text[:_LINE_CHARACTERS]}…"

    def final_labels(self, rows: np.ndarray) -> list[tuple[list[str], str, float | None]]:
        """Each row's labels, their source, and the confidence if they are the model's."""
        labelling, snapshot = self.labelling, self.snapshot
        found: list[tuple[list[str], str, float | None]] = [([], "", None)] * len(rows)
        labelled = labelling.labelled[rows]
        names = [self.named(ids or ()) for ids in labelling.sets]
        for place in np.flatnonzero(labelled).tolist():
            row = rows[place]
            found[place] = (names[labelling.codes[row]], BY_USER if labelling.by_user[row] else BY_FILE, None)
        guessed = np.flatnonzero(~labelled & self.collection.visible[rows])
        if snapshot.model is not None and len(guessed):
            guesses = snapshot.guesses(rows[guessed])
            packed = np.packbits(guesses.chosen, axis=1)
            known: dict[bytes, list[str]] = {}
            for number, place in enumerate(guessed.tolist()):
                if (key := packed[number].tobytes()) not in known:
                    known[key] = self.named(np.array(snapshot.ids)[guesses.chosen[number]].tolist())
                found[place] = (known[key], BY_MODEL, float(guesses.confidences[number]))
        return found

    def listed(self, rows: Sequence[int] | np.ndarray) -> list[ListedRow]:
        """These rows for a list."""
        rows = np.asarray(rows, np.int64)
        labels = self.final_labels(rows)
        return [ListedRow(row, self.line(row), *own) for row, own in zip(rows.tolist(), labels, strict=True)]

    def question(self, row: int, random: bool) -> Question:
        """One row to label. A random check shows nothing of what the model thinks."""
        whole = self.collection.documents.take([row])
        document = Documents([part[:_SHOWN_CHARACTERS] for part in whole.parts], whole.width, whole.fields)
        text, model = document[0], self.snapshot.model
        suggested: list[str] = []
        likely: dict[str, tuple[float, list[str]]] = {}

        def pieces(start: int, end: int) -> Iterable[Piece]:
            return [(text[start:end], 0.0)]

        if model is not None and not random:
            probabilities = self.snapshot.pool.probabilities(model, np.array([row]))
            suggested = self.named(
                np.array(self.snapshot.ids)[model.labels.chosen(probabilities)[0]].tolist()
            )
            for column in np.argsort(-probabilities[0], kind="stable")[:_LIKELY].tolist():
                names = self.named([self.snapshot.ids[column]])
                if not names or names[0] in likely:  # It was deleted or merged since the model was trained.
                    continue
                words = []
                if len(likely) < _EXPLAINED:
                    why = model.explain(document, model.labels.names[column])
                    words = _telling_words(why.words)
                    if not likely:
                        pieces = why.pieces  # type: ignore[assignment]
                likely[names[0]] = (float(probabilities[0, column]), words)

        last_field = len(text) - len(document.parts[-1])
        body = last_field + mail.body_start(document.parts[-1])
        title_end = len(document.parts[0]) if document.width > 1 else 0
        if body == last_field:
            last_field = body = min(len(text), title_end + bool(title_end))
        spans = [(0, title_end), (last_field, body), (body, len(text))]
        title, headers, rest = ([piece for piece in pieces(*span) if piece[0]] for span in spans)
        return Question(
            row=row,
            random=random,
            title=title,
            headers=headers,
            body=rest,
            cut_short=document.parts != whole.parts,
            suggested=suggested,
            likely=[(name, *own) for name, own in likely.items()],
            similar=[] if random else self.listed(list(islice(self._similar(row), _SIMILAR))),
            copies=len(self.collection.rows_of[self.collection.keys[row]]),
        )

    def _similar(self, row: int) -> Iterable[int]:
        """Rows like this one that are still open, with no text twice."""
        rows, keys = self.snapshot.pool.alike(row), self.collection.keys
        seen = {keys[row]}
        for other in rows[~(self.labelling.labelled | self.labelling.skipped)[rows]].tolist():
            if keys[other] not in seen:
                seen.add(keys[other])
                yield other

    def search(self, query: str, category: str | None, source: str | None) -> np.ndarray:
        """The rows that match. Within a category, the model's come first, from the surest."""
        rows, labelling = self.collection.containing(query), self.labelling
        labelled = labelling.labelled
        if source is not None:
            masks = {
                BY_USER: labelled & labelling.by_user,
                BY_FILE: labelled & ~labelling.by_user,
                BY_MODEL: ~labelled,
                SKIPPED: labelling.skipped,
            }
            rows = rows[masks[source][rows]]
        if category is None:
            return rows
        given, guessed = rows[labelling.having(category)[rows]], rows[~labelled[rows]]
        if self.snapshot.model is None or not len(guessed):
            return given
        columns = [category in self.current([key]) for key in self.snapshot.ids]
        chosen, sure = self.snapshot.guesses(guessed)
        places = np.flatnonzero(chosen[:, columns].any(axis=1))
        return np.concatenate([guessed[places[np.argsort(-sure[places], kind="stable")]], given])


def _telling_words(evidence: list[Evidence]) -> list[str]:
    """The few words that are strong evidence, each once, and without punctuation or whole phrases of them."""
    named = [item for item in evidence if item.weight > 0 and any(map(str.isalnum, item.name))]
    words: list[str] = []
    for item in named:
        if item.weight < _FAINTEST * named[0].weight or len(words) == _WORDS:
            break
        if not any(word.casefold() in item.name.casefold() for word in words):
            words.append(item.name)
    return words
