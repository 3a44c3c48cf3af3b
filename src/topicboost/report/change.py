"""What is new in a file: its unfamiliar documents, grouped into topics that are candidates for new labels."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.errors import DataError
from topicboost.model.change import UnfamiliarTally
from topicboost.model.model import Model
from topicboost.report import mail
from topicboost.report.cases import Case, CaseSample

_SAMPLE = 2_000  # Unfamiliar documents: enough to show a theme that holds 1% of them, and quick to group.
# Among unfamiliar documents alone, a new category splits into parts, and its own name seems a common word.
# So they are grouped among familiar ones. In trials, these figures kept a new class whole.
_FAMILIAR_FOR_EACH, _TOPICS = 3, 8
_LABELS_PER_TOPIC = 8  # A model of many labels has narrow ones, which take more topics to tell apart.
_MOST_TOPICS = 24
_DOCUMENTS_PER_TOPIC = 15  # At least; a small file cannot fill more topics.
_LEAST_UNFAMILIAR = 0.2  # Of a topic's documents, for it to be new: four times the usual share.
_LEAST_GROUP = 3  # Fewer documents than this are no theme.
_OFTEN = 0.15  # Of a group's documents; a smaller share is lost in the label's own.
_EXAMPLES = 8


class UnfamiliarGroup(NamedTuple):
    """Unfamiliar documents on one theme."""

    name: str | None  # None for those that share no theme
    words: list[str]
    documents: int  # in the whole file; an estimate if only a sample was grouped
    cases: list[Case]  # those of the sample, the most typical first

    @property
    def examples(self) -> list[tuple[int, str]]:
        """The rows and texts of a few, with no text twice."""
        rows: dict[str, int] = {}
        for case in self.cases:
            rows.setdefault(_text_of(case), case.row)
            if len(rows) == _EXAMPLES:
                break
        return [(row, text) for text, row in rows.items()]

    @property
    def predicted(self) -> list[tuple[int, float]]:
        """The labels that the model gives them, each with its share, the commonest first."""
        counts = Counter(label for case in self.cases for label in case.predicted)
        return [(label, count / len(self.cases)) for label, count in counts.most_common()]

    def passes_for(self, label: int) -> bool:
        """Whether the model often gives them this label. Their like that go unmarked then swell its count."""
        return dict(self.predicted).get(label, 0) >= _OFTEN


class UnfamiliarRows:
    """A tally of the unfamiliar documents, with samples of them and of the others."""

    def __init__(self, model: Model) -> None:
        self.tally = UnfamiliarTally(model.familiarity)
        self._model = model
        self._unfamiliar = CaseSample(_SAMPLE)
        self._familiar = CaseSample(_FAMILIAR_FOR_EACH * _SAMPLE)

    @property
    def sampled(self) -> bool:
        """Whether there are too many unfamiliar documents to group them all."""
        return self.tally.unfamiliar > _SAMPLE

    def add(self, cases: Sequence[Case]) -> None:
        """Take in a batch of documents, familiar or not."""
        self.tally.add(case.unfamiliar for case in cases)
        self._unfamiliar.offer([case for case in cases if case.unfamiliar])
        self._familiar.offer([case for case in cases if not case.unfamiliar])

    def groups(self) -> list[UnfamiliarGroup]:
        """The new themes, the largest first, and then any unfamiliar documents that are on none of them."""
        # A new theme that is close to a known one may share its topic until there are more topics.
        groups = self._groups_among(self._n_topics())
        return groups if groups[0].name else self._groups_among(2 * self._n_topics())

    def _groups_among(self, n_topics: int) -> list[UnfamiliarGroup]:
        from topicboost.topics.finding import find_topics  # It is slow to import, and seldom needed.

        unfamiliar = self._unfamiliar.cases
        familiar = self._familiar.cases[: _FAMILIAR_FOR_EACH * len(unfamiliar)]
        texts = [_text_of(case) for case in unfamiliar + familiar]
        n_topics = max(2, min(n_topics, len(texts) // _DOCUMENTS_PER_TOPIC))
        try:
            found = find_topics(texts, n_topics=n_topics, pretrained=self._model.encoder)
        except DataError:  # They have too few words in common.
            return [self._group(None, [], unfamiliar)]

        topic_of = np.where(found.outliers, -1, found.main_topics)
        of_unfamiliar, of_familiar = np.split(topic_of, [len(unfamiliar)])
        groups = []
        themed = np.zeros(len(unfamiliar), bool)
        for topic in found.topics:
            members = np.flatnonzero(of_unfamiliar == topic.number)
            n_unfamiliar = len(members) / len(unfamiliar) * self._unfamiliar.offered
            n_familiar = (of_familiar == topic.number).sum() / max(len(familiar), 1) * self._familiar.offered
            if len(members) >= _LEAST_GROUP and n_unfamiliar >= _LEAST_UNFAMILIAR * (
                n_unfamiliar + n_familiar
            ):
                themed[members] = True
                typical_first = members[np.argsort(-found.mixes[members, topic.number], kind="stable")]
                groups.append(
                    self._group(topic.name, topic.words, [unfamiliar[place] for place in typical_first])
                )
        groups.sort(key=lambda group: -group.documents)
        if not themed.all():
            groups.append(self._group(None, [], [unfamiliar[place] for place in np.flatnonzero(~themed)]))
        return groups

    def _n_topics(self) -> int:
        wanted = max(_TOPICS, len(self._model.labels.names) // _LABELS_PER_TOPIC)
        return min(wanted, _MOST_TOPICS)

    def _group(self, name: str | None, words: Sequence[str], cases: list[Case]) -> UnfamiliarGroup:
        share = len(cases) / min(self.tally.unfamiliar, _SAMPLE)
        return UnfamiliarGroup(name, list(words), round(share * self.tally.unfamiliar), cases)


def _text_of(case: Case) -> str:
    """The document on one line, without mail headers, which would group documents by their senders."""
    return " — ".join(mail.one_line(field) for field in case.fields if field.strip())
