"""One pass over the documents, which gathers all that a report says in bounded memory."""

from collections.abc import Sequence

import numpy as np

from topicboost.corpus.label_rows import Row
from topicboost.evaluation.tester import Tester
from topicboost.model.answers import confidences
from topicboost.model.model import Model
from topicboost.model.parts import score_documents
from topicboost.report.cases import UNLABELLED, Case, CasesByPair, Shortlist
from topicboost.text.documents import Documents
from topicboost.topics.typical import TypicalDocuments

_MISTAKES, _DOUBTS, _CONFIDENCE_BANDS = 24, 12, 10


class Survey:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.documents = self.without_known_words = 0
        self.tester = Tester(model.labels)
        self.by_pair = CasesByPair()
        self.mistakes = Shortlist(_MISTAKES)
        # Of the unlabelled documents:
        self.doubts = Shortlist(_DOUBTS)
        self.confidence_bands = np.zeros(_CONFIDENCE_BANDS, np.int64)
        self.summed_probabilities = np.zeros(len(model.labels.names))  # of each label, where it is given
        topics = model.topic_model
        self.typical = TypicalDocuments(model.tokenizer, topics, 2) if topics else None
        self.summed_mixes = np.zeros(len(model.topics))

    def add(self, documents: Documents, labels: Sequence[Row]) -> None:
        """Take in a batch. A document whose labels are None is unlabelled."""
        if not len(documents):
            return
        scores, known = score_documents(self.model, documents)
        probabilities = self.model.labels.probabilities(scores)
        chosen = self.model.labels.chosen(probabilities)
        sure = confidences(probabilities, chosen, self.model.labels.multilabel)
        self.tester.add(probabilities, labels)
        unlabelled = np.array([row is None for row in labels])
        self.confidence_bands += np.histogram(sure[unlabelled], _CONFIDENCE_BANDS, (0, 1))[0]
        self.summed_probabilities += (probabilities[unlabelled] * chosen[unlabelled]).sum(axis=0)
        if self.typical:
            self.summed_mixes += self.typical.add(documents).sum(axis=0)
        likeliest, width = probabilities.argmax(axis=1).tolist(), documents.width
        for place, (row, confidence) in enumerate(zip(labels, sure.tolist(), strict=True)):
            case = Case(
                self.documents + place,
                tuple(documents.parts[place * width : (place + 1) * width]),
                None if row is None else list(dict.fromkeys(map(self.tester.number, row))),
                sorted(chosen[place].nonzero()[0].tolist(), key=lambda label: -probabilities[place, label]),
                confidence,
                (UNLABELLED, likeliest[place]),
            )
            if case.true is None:
                self._offer_unlabelled(case, known[place])
            else:
                self._offer_labelled(case, case.true)
        self.by_pair.prune()
        self.documents += len(documents)
        self.without_known_words += int((~known).sum())

    def _offer_unlabelled(self, case: Case, known: bool) -> None:
        for label in case.predicted:
            self.by_pair.offer(case._replace(pair=(UNLABELLED, label)))
        if known:  # The others would fill the list, with nothing to read.
            self.doubts.offer(-case.confidence, case)

    def _offer_labelled(self, case: Case, true: list[int]) -> None:
        """File the case under each cell of the confusion matrix in which `Evaluation` counts it."""
        missed = [label for label in true if label not in case.predicted]
        extra = [label for label in case.predicted if label not in true]
        for label in true:
            if label not in missed or extra:
                self.by_pair.offer(case._replace(pair=(label, extra[0] if label in missed else label)))
        if missed or extra:
            # With only a missed label or only an extra one, the evidence is for and against that one.
            pair = (missed + extra)[0], (extra + missed)[0]
            self.mistakes.offer(case.confidence, case._replace(pair=pair))
