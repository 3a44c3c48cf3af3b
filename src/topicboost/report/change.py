"""What is new in a file: its unfamiliar documents, grouped into topics that are candidates for new labels."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.errors import DataError
from topicboost.model.change import UnfamiliarTally
from topicboost.model.model import Model
from topicboost.report import mail
from topicboost.report.cases import Case
from topicboost.text.documents import OPENING_CHARACTERS

_SAMPLE = 3_000  # Enough to show a theme that holds 1% of them, and grouped in about a second.
_EXAMPLES = 8
_LEAST_GROUP = 3  # Fewer documents than this are no theme.
_MOST_GROUPS = 8  # As many as a reader will weigh as new labels.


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


class UnfamiliarRows:
    """A tally of the unfamiliar documents, and an even sample of them from a stream of any length."""

    def __init__(self, model: Model) -> None:
        self.tally = UnfamiliarTally(model.familiarity)
        self._encoder = model.encoder
        self._sample: list[tuple[float, Case]] = []
        self._random = np.random.default_rng(0)

    @property
    def sampled(self) -> bool:
        """Whether there are too many unfamiliar documents to group them all."""
        return self.tally.unfamiliar > _SAMPLE

    def add(self, cases: Sequence[Case]) -> None:
        """Take in a batch of documents, familiar or not."""
        self.tally.add(case.unfamiliar for case in cases)
        unfamiliar = [case.opening(OPENING_CHARACTERS) for case in cases if case.unfamiliar]
        # Those that draw the lowest lots stay, so the sample does not depend on the batches.
        self._sample += zip(self._random.random(len(unfamiliar)).tolist(), unfamiliar, strict=True)
        self._sample.sort(key=lambda item: item[0])
        del self._sample[_SAMPLE:]

    def groups(self) -> list[UnfamiliarGroup]:
        """The themes, the largest first, and then any documents that have none."""
        from topicboost.topics.finding import find_topics  # It is slow to import, and seldom needed.

        cases = sorted((case for _, case in self._sample), key=lambda case: case.row)
        try:
            found = find_topics(list(map(_text_of, cases)), n_topics="auto", pretrained=self._encoder)
        except DataError:  # They have too few words in common.
            return [self._group(None, [], cases)]

        groups = []
        themed = np.zeros(len(cases), bool)
        for topic in found.topics:
            members = np.flatnonzero((found.main_topics == topic.number) & ~found.outliers)
            if len(members) >= _LEAST_GROUP:
                themed[members] = True
                typical_first = members[np.argsort(-found.mixes[members, topic.number], kind="stable")]
                groups.append(self._group(topic.name, topic.words, [cases[place] for place in typical_first]))
        groups.sort(key=lambda group: -group.documents)
        if not themed.all():
            groups.append(self._group(None, [], [cases[place] for place in np.flatnonzero(~themed)]))
        return groups

    def _group(self, name: str | None, words: Sequence[str], cases: list[Case]) -> UnfamiliarGroup:
        documents = round(len(cases) * self.tally.unfamiliar / len(self._sample))
        return UnfamiliarGroup(name, list(words), documents, cases)


def _text_of(case: Case) -> str:
    """The document on one line, without mail headers, which would group documents by their senders."""
    return " — ".join(mail.one_line(field) for field in case.fields if field.strip())
