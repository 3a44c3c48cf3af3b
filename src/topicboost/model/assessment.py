"""All that a model can say of documents, from one reading of them."""

from typing import NamedTuple

import numpy as np

from topicboost.model.parts import ModelParts, map_inputs, score_inputs
from topicboost.model.scorer import Inputs
from topicboost.text.documents import Documents


class Assessment(NamedTuple):
    """Arrays with a row for each document."""

    scores: np.ndarray  # (documents, classes)
    probabilities: np.ndarray
    known: np.ndarray  # whether the model knows any of the document's words
    unfamiliarity: np.ndarray  # above 0 for a document that is unlike the training ones

    @property
    def unfamiliar(self) -> np.ndarray:
        """Whether each document is unlike the training documents."""
        return self.unfamiliarity > 0


def assess_inputs(model: ModelParts, inputs: Inputs) -> Assessment:
    """Assess documents that are already tokenised and encoded."""
    scores, known = score_inputs(model, inputs)
    probabilities = model.labels.probabilities(scores)
    if model.familiarity is None:
        return Assessment(scores, probabilities, known, np.zeros(len(known)))
    return Assessment(scores, probabilities, known, model.familiarity.unfamiliarity(inputs, probabilities))


def assess_documents(model: ModelParts, documents: Documents) -> Assessment:
    """Assess raw text. A blank document is a missing one, and so is never unfamiliar."""
    assessment = Assessment(*map_inputs(model, documents, assess_inputs))
    for row, known in enumerate(assessment.known.tolist()):
        if not known and not documents[row].strip():
            assessment.unfamiliarity[row] = 0
    return assessment
