"""Sort documents into categories by their words and topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topicboost.ensemble.classifier import TopicBoostClassifier as TopicBoostClassifier
    from topicboost.errors import TopicBoostError as TopicBoostError
    from topicboost.evaluation.tester import evaluate as evaluate
    from topicboost.labelling import LabellingProject as LabellingProject
    from topicboost.ldaboost.classifier import LDABoostClassifier as LDABoostClassifier
    from topicboost.model.model import Model as Model
    from topicboost.model.model import load as load
    from topicboost.report import write_report as write_report
    from topicboost.report.topics_page import write_topics_page as write_topics_page
    from topicboost.review.label_audit import audit as audit
    from topicboost.review.suggestions import suggest as suggest
    from topicboost.tables import read as read
    from topicboost.text.vectorizer import Vectorizer as Vectorizer
    from topicboost.topic_space.fitted import Topic as Topic
    from topicboost.topics.finding import find_topics as find_topics
    from topicboost.topics.found import FoundTopics as FoundTopics
    from topicboost.topics.lda import LDA as LDA
    from topicboost.topics.lsa import LSA as LSA
    from topicboost.topics.plsa import PLSA as PLSA
    from topicboost.topics.svdlda import SVDLDA as SVDLDA
    from topicboost.topics.topic_set import TopicSet as TopicSet
    from topicboost.topics.topic_set import load_topics as load_topics

__version__ = "0.2.0"

# Each name is imported at first use, so that prediction never waits for scikit-learn.
_HOMES = {
    "TopicBoostClassifier": "ensemble.classifier",
    "LDABoostClassifier": "ldaboost.classifier",
    "TopicBoostError": "errors",
    "load": "model.model",
    "Model": "model.model",
    "read": "tables",
    "evaluate": "evaluation.tester",
    "find_topics": "topics.finding",
    "load_topics": "topics.topic_set",
    "write_topics_page": "report.topics_page",
    "TopicSet": "topics.topic_set",
    "FoundTopics": "topics.found",
    "Topic": "topic_space.fitted",
    "suggest": "review.suggestions",
    "audit": "review.label_audit",
    "write_report": "report",
    "LabellingProject": "labelling",
    "Vectorizer": "text.vectorizer",
    "LDA": "topics.lda",
    "LSA": "topics.lsa",
    "PLSA": "topics.plsa",
    "SVDLDA": "topics.svdlda",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'topicboost' has no attribute {name!r}")
    return getattr(import_module(f"topicboost.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
