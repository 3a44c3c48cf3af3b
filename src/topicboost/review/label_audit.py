"""Find the labels that are probably wrong."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from topicboost.corpus.corpus import Corpus, Part
from topicboost.corpus.from_python import corpus_of
from topicboost.ensemble.train import train
from topicboost.model.answers import confidences
from topicboost.model.labels import Labels
from topicboost.model.model import Model
from topicboost.review.second_opinion import SecondOpinion
from topicboost.review.suggestions import check_how_many
from topicboost.text.documents import Documents, Label, as_documents
from topicboost.topics.base import seed_of
from topicboost.training.merging import ShardFit

_LISTED_ROWS = 5


class Suspect(NamedTuple):
    row: int  # from 0, in the order given
    label: Any  # as it stands; a list for multi-label data
    predicted: Any  # the likely label, from a model that did not see this row's
    confidence: float
    doubt: float  # 1 less the probability of the given label; 0 if the model agrees with it
    conflicts: list[int]  # other rows with the same text and another label
    evidence: str = ""


class Audit(NamedTuple):
    suspects: list[
        Suspect
    ]  # the most doubtful first; then the rest of the texts that have conflicting labels
    model: Model  # trained without the labels of the suspects

    def explained(self, suspect: Suspect, document: Documents) -> Suspect:
        """`suspect` with the words that speak for its likely label and against its given one."""
        given, likely = ([value] if not isinstance(value, list) else value for value in suspect[1:3])
        missing, surplus = (
            [label for label in likely if label not in given],
            [label for label in given if label not in likely],
        )
        if not missing and not surplus:
            return suspect
        explanation = self.model.explain(
            document, (missing or surplus)[0], surplus[0] if missing and surplus else None
        )
        words = explanation.strongest(explanation.words, 6)[not missing]
        side = f"for {missing[0]}" if missing else f"against {surplus[0]}"
        return suspect._replace(evidence=f"{side}: {'; '.join(word.name for word in words)}" if words else "")


def audit_corpus(corpus: Corpus, n: int, random_state: int) -> Audit:
    check_how_many(n)
    seed = seed_of(random_state)
    first = train(corpus, None, seed, describe=False)
    second = SecondOpinion.prepare(corpus, first, seed)
    found = [
        suspect
        for own in first.fits.map(_suspects, first.shards, first.model.labels, second, n).fetch()
        for suspect in own
    ]
    found.sort(key=lambda suspect: (-suspect.doubt, suspect.row))
    doubted = [suspect for suspect in found[:n] if suspect.doubt > 0]
    suspects = doubted + sorted(
        (suspect for suspect in found[len(doubted) :] if suspect.conflicts), key=_group
    )
    # The first model has learned the suspects by heart, so its evidence would only echo their labels.
    hidden = np.array([suspect.row for suspect in doubted[: corpus.n_labelled // 2]], np.int64)
    cleaned = replace(corpus, parts=corpus.parts.map(_without, hidden))
    return Audit(suspects, train(cleaned, None, seed, describe=False).model)


def audit(texts: Any, labels: Any, *, n: int = 100, random_state: int = 0) -> list[Suspect]:
    """Up to `n` rows whose label is probably wrong, then any other copies of a text that differ in label."""
    documents = as_documents(texts)
    result = audit_corpus(corpus_of(documents, labels), n, random_state)
    return [result.explained(suspect, documents.take([suspect.row])) for suspect in result.suspects]


def _without(part: Part, rows: np.ndarray) -> Part:
    return part.take(~np.isin(part.rows, rows))


def _group(suspect: Suspect) -> tuple[int, int]:
    return min(suspect.row, *suspect.conflicts), suspect.row


def _suspects(
    fit: ShardFit, part: Part, labels: Labels, second: SecondOpinion | None, n: int
) -> list[Suspect]:
    """A shard's `n` most doubtful rows, and all its conflicts: copies of a text share a shard."""
    rows, probabilities = fit.held_out
    truth, chosen = part.labels[rows].astype(bool).toarray(), labels.chosen(probabilities)
    if labels.multilabel:
        doubts = np.abs(truth - probabilities).max(axis=1)
    else:
        revised = second.revise(part, fit.held_out, truth.argmax(axis=1)) if second else probabilities
        doubts = 1 - revised[truth]
    # The only example of a label is always got wrong without it, which says nothing against that label.
    alone = (truth & (truth.sum(axis=0) == 1)).any(axis=1)
    doubts = np.where((truth == chosen).all(axis=1) | alone, 0, doubts)
    conflicts = dict(_conflicts(part, rows, truth))
    places = {*np.argsort(-doubts, kind="stable")[:n].tolist(), *conflicts}

    def named(mask: np.ndarray) -> Label | list[Label]:
        names = labels.classes[mask].tolist()
        return names if labels.multilabel else names[0]

    return [
        Suspect(
            int(part.rows[rows[place]]),
            named(truth[place]),
            named(chosen[place]),
            float(confidences(probabilities[[place]], chosen[[place]], labels.multilabel)[0]),
            float(doubts[place]),
            conflicts.get(place, []),
        )
        for place in places
    ]


def _conflicts(part: Part, rows: np.ndarray, truth: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """For each place in `rows` whose text also has other labels, a few of the input rows that have them."""
    _, texts, copies = np.unique(part.fingerprints[rows], return_inverse=True, return_counts=True)
    groups: dict[int, dict[bytes, list[int]]] = {}
    for place in np.flatnonzero((copies[texts] > 1) & (np.diff(part.tokens.bounds)[rows] > 0)).tolist():
        groups.setdefault(texts[place], {}).setdefault(truth[place].tobytes(), []).append(place)
    for by_label in groups.values():
        for label, places in by_label.items() if len(by_label) > 1 else ():
            others = sorted(
                place for other, own in by_label.items() if other != label for place in own[:_LISTED_ROWS]
            )
            yield from ((place, part.rows[rows[others[:_LISTED_ROWS]]].tolist()) for place in places)
