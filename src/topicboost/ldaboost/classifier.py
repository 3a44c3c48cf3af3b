"""The classifier of La, Guo, Cao and Li, "LDA boost classification: boosting by topics" (2012)."""

from typing import Any

from topicboost.corpus.corpus import Corpus
from topicboost.errors import SettingError
from topicboost.ldaboost.train import Recipe, train
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.fitting import check_topic_model
from topicboost.topics.lda import LDA
from topicboost.training.estimator import TextClassifier
from topicboost.training.merging import Trained

_DEFAULT_TOPICS = 100
# Started from the labels, the sampler needs few sweeps, and these priors keep each topic near its class.
LDA_SETTINGS: dict[str, Any] = {"doc_topic_prior": 0.02, "topic_word_prior": 0.2, "max_iter": 30}


def default_size(corpus: Corpus) -> int:
    """The number of topics to classify by, when the user gives none."""
    return min(
        _DEFAULT_TOPICS, max(2, len(corpus.label_counts), (corpus.n_labelled + corpus.n_unlabelled) // 10)
    )


class LDABoostClassifier(TextClassifier):
    """Multi-level naive Bayes learners on topic counts, boosted in two passes.

    Args:
        topic_model: an `LDA`, `SVDLDA` or `PLSA`; None for an LDA of 100 topics (fewer on a small corpus);
            or "passthrough" for words in place of topics, which is the paper's LDABoost.1.
        combine: "cute" for Cute Integration, or "adaboost", which is the paper's LDABoost.2.
        n_learners: the number of weak learners.
        select_topics: whether to keep only the topics that set the classes apart.
        levels: whether a word's weight depends on where in the document it stands.
        severity: whether confusing similar classes counts as a lighter error.
        class_weight: None, "balanced", or a weight for each label.
        max_size: the most that the saved model may take. Topics cannot be pruned, so a larger one is refused.
        random_state: the seed. A seed gives the same model at any thread count.
        n_jobs: the number of threads; None for all cores.
        verbose: whether to draw progress bars.
    """

    def __init__(
        self,
        *,
        topic_model: TopicModel | str | None = None,
        combine: str = "cute",
        n_learners: int = 10,
        select_topics: bool = True,
        levels: bool = True,
        severity: bool = True,
        class_weight: Any = None,
        max_size: str | int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.topic_model = topic_model
        self.combine = combine
        self.n_learners = n_learners
        self.select_topics = select_topics
        self.levels = levels
        self.severity = severity
        self.class_weight = class_weight
        self.max_size = max_size
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("n_learners", self.n_learners)
        if self.combine not in ("cute", "adaboost"):
            raise SettingError(f'combine must be "cute" or "adaboost", not {self.combine!r}.')
        if self.topic_model not in (None, "passthrough"):
            check_topic_model(self.topic_model)
        if isinstance(self.topic_model, TopicModel) and self.topic_model.signed:
            raise SettingError(
                "LSA's features can be negative, and LDABoost's naive Bayes needs counts. "
                "Use LDA, SVD-LDA or PLSA, or use LSA with the default classifier."
            )

    def _train(self, corpus: Corpus, seed: int) -> Trained:
        topic_model = self.topic_model if isinstance(self.topic_model, TopicModel) else None
        if self.topic_model is None:
            topic_model = LDA(default_size(corpus), random_state=seed, **LDA_SETTINGS)
        recipe = Recipe(self.combine, self.n_learners, self.select_topics, self.levels, self.severity, seed)
        return train(corpus, topic_model, recipe)
