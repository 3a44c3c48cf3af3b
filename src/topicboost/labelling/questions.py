"""One row as the user is asked about it, with the model's reasons and the rows that resemble it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from topicboost.labelling.results import Piece, Question
from topicboost.labelling.views import View
from topicboost.model.explanation import Evidence, Explanation
from topicboost.report import mail
from topicboost.text.documents import Documents

_SHOWN_CHARACTERS = 10_000  # Of each field: ten minutes' reading, and quick to explain.
_LIKELY, _EXPLAINED, _WORDS = 6, 3, 4  # categories, those of them that come with words, and words for each
_SIMILAR = 5  # As many as can be read at a glance.
_FAINTEST = 0.35  # of the strongest word's weight. Fainter ones are mostly function words.


def question_about(view: View, row: int, random: bool) -> Question:
    """A random check shows nothing of what the model thinks."""
    whole = view.collection.documents.take([row])
    document = Documents([part[:_SHOWN_CHARACTERS] for part in whole.parts], whole.width, whole.fields)
    snapshot, model = view.snapshot, view.snapshot.model
    suggested: list[str] = []
    likely: dict[str, tuple[float, list[str]]] = {}
    reasons: list[Explanation] = []
    if model is not None and not random:
        (probabilities,) = snapshot.pool.probabilities(model, np.array([row]))
        suggested = view.named(snapshot.ids_of(model.labels.chosen(probabilities[None])[0]))
        for column in np.argsort(-probabilities, kind="stable")[:_LIKELY].tolist():
            names = view.named([snapshot.ids[column]])
            if not names or names[0] in likely:  # It was deleted or merged since the model was trained.
                continue
            words = []
            if len(reasons) < _EXPLAINED:
                reasons.append(model.explain(document, model.labels.names[column]))
                words = _telling_words(reasons[-1].words)
            likely[names[0]] = (float(probabilities[column]), words)

    title, headers, body = _sections(document, reasons[0] if reasons else None)
    return Question(
        row=row,
        random=random,
        title=title,
        headers=headers,
        body=body,
        cut_short=document.parts != whole.parts,
        suggested=suggested,
        likely=[(name, *own) for name, own in likely.items()],
        similar=[] if random else view.listed(list(islice(_similar(view, row), _SIMILAR))),
        copies=len(view.collection.rows_of[view.collection.keys[row]]),
    )


def _sections(document: Documents, explanation: Explanation | None) -> Iterator[list[Piece]]:
    """The title, any mail headers, and the rest, each in weighted pieces."""
    text = document[0]
    title_end = len(document.parts[0]) if document.width > 1 else 0
    headers_start = min(len(text), title_end + 1) if title_end else 0
    headers_end = headers_start + mail.body_start(text[headers_start:])
    for start, end in [(0, title_end), (headers_start, headers_end), (headers_end, len(text))]:
        pieces = [(text[start:end], 0.0)] if explanation is None else explanation.pieces(start, end)
        yield [piece for piece in pieces if piece[0]]


def _similar(view: View, row: int) -> Iterator[int]:
    """Rows like this one that are still open."""
    rows = view.snapshot.pool.alike(row)
    is_open = ~(view.labelling.labelled | view.labelling.skipped)
    return (other for other in rows[is_open[rows]].tolist() if other != row)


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
