"""Find the labels that are probably wrong."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from topicboost.corpus.corpus import Corpus
from topicboost.corpus.from_python import corpus_of
from topicboost.corpus.part import Part
from topicboost.ensemble.train import train, with_vectors
from topicboost.frames import ResultList
from topicboost.model.model import Model
from topicboost.review.second_opinion import SecondOpinion
from topicboost.review.suggestions import check_how_many
from topicboost.review.suspects import Suspect, as_label_list, suspects_of
from topicboost.text.documents import Documents, as_documents
from topicboost.topics.base import seed_of

_EVIDENCE_WORDS = 6


class Audit(NamedTuple):
    """The suspects of a corpus, and the model that gives the evidence against them."""

    suspects: list[Suspect]
    model: Model  # trained without the suspects

    def explained(self, suspect: Suspect, document: Documents) -> Suspect:
        """`suspect` with the words that are evidence for its likely label and against its given one."""
        given, likely = as_label_list(suspect.label), as_label_list(suspect.predicted)
        missing = [label for label in likely if label not in given]
        surplus = [label for label in given if label not in likely]
        if missing:
            explanation = self.model.explain(document, missing[0], surplus[0] if surplus else None)
            words, _ = explanation.strongest(explanation.words, _EVIDENCE_WORDS)
            side = f"for {missing[0]}"
        elif surplus:
            explanation = self.model.explain(document, surplus[0])
            _, words = explanation.strongest(explanation.words, _EVIDENCE_WORDS)
            side = f"against {surplus[0]}"
        else:
            return suspect
        return suspect._replace(evidence=f"{side}: {'; '.join(word.name for word in words)}" if words else "")


def audit_corpus(corpus: Corpus, n: int, random_state: int, pretrained: Any = None) -> Audit:
    """Audit a tokenised corpus, which must have kept its text if there is to be an encoder."""
    check_how_many(n)
    seed = seed_of(random_state)
    if pretrained is not None:
        corpus = with_vectors(corpus, pretrained)
    first = train(corpus, None, seed, describe=False, every_row=True)
    suspects = suspects_of(first, n, SecondOpinion.prepare(corpus, first, seed))
    # The first model has learned the suspects by heart, so its evidence would only echo their labels.
    doubted = [suspect.row for suspect in suspects[:n] if suspect.doubt > 0]
    hidden = np.array(doubted[: corpus.n_labelled // 2], np.int64)
    cleaned = replace(corpus, parts=corpus.parts.map(_without, hidden), cache={})
    return Audit(suspects, train(cleaned, None, seed, describe=False).model)


def audit(
    texts: Any, labels: Any, *, n: int = 100, random_state: int = 0, pretrained: Any = None
) -> ResultList[Suspect]:
    """Find the rows whose label is probably wrong.

    Parameters
    ----------
    texts : sequence of str, data frame or mapping of fields
        The documents.
    labels : sequence
        Each document's label, or list of labels. None or NaN marks a document as unlabelled.
    n : int, default=100
        How many doubtful rows to list, at most.
    random_state : int, default=0
        The seed of the models that judge the labels.
    pretrained : str, path or encoder, optional
        An encoder to judge the texts' meanings by, as for `TopicBoostClassifier`.

    Returns
    -------
    ResultList of Suspect
        The most doubtful first, and then any other copies of a text that differ in label.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> list(topicboost.audit(data.texts, data.labels, n=3).to_frame().columns)
    ['row', 'label', 'predicted', 'confidence', 'doubt', 'conflicts', 'evidence']
    """
    documents = as_documents(texts)
    corpus = corpus_of(documents, labels, keep_text=pretrained is not None)
    result = audit_corpus(corpus, n, random_state, pretrained)
    return ResultList(result.explained(suspect, documents.take([suspect.row])) for suspect in result.suspects)


def _without(part: Part, rows: np.ndarray) -> Part:
    return part.take(~np.isin(part.rows, rows))
