"""The default classifier."""

from typing import Any

from sklearn.utils import Tags

from topicboost.corpus.corpus import Corpus
from topicboost.ensemble.train import train
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import check_topic_model
from topicboost.training.estimator import TextClassifier
from topicboost.training.merging import Trained


class TopicBoostClassifier(TextClassifier):
    """A committee of word and topic learners, weighted on held-out errors. It needs no tuning.

    A list of labels for each document, or a 0/1 matrix, makes the problem multi-label.

    Args:
        topic_model: an `LDA`, `SVDLDA`, `PLSA` or `LSA` whose topics get a vote. With None, several small
            LDA models vote when there are unlabelled texts to learn from, and otherwise one only describes.
        class_weight: None, "balanced", or a weight for each label.
        max_size: the most that the saved model may take, in bytes or as text such as "3MB".
        random_state: the seed. A seed gives the same model at any thread count.
        n_jobs: the number of threads; None for all cores.
        verbose: whether to draw progress bars.
    """

    def __init__(
        self,
        *,
        topic_model: TopicModel | None = None,
        class_weight: Any = None,
        max_size: str | int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.topic_model = topic_model
        self.class_weight = class_weight
        self.max_size = max_size
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.topic_model is not None:
            check_topic_model(self.topic_model)

    def _train(self, corpus: Corpus, seed: int) -> Trained:
        return train(corpus, self.topic_model, seed)
