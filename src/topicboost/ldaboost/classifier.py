"""The classifier of La, Guo, Cao and Li, "LDA boost classification: boosting by topics" (2012)."""

from typing import Any

from topicboost.corpus.corpus import Corpus
from topicboost.errors import SettingError
from topicboost.ldaboost.defaults import default_topic_model
from topicboost.ldaboost.strong import BoostSettings
from topicboost.ldaboost.train import train
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.fitting import check_topic_model
from topicboost.training.estimator import TextClassifier
from topicboost.training.merging import Trained


class LDABoostClassifier(TextClassifier):
    """LDABoost: multi-level naive Bayes learners on topic counts, boosted in two passes.

    This is the method of La, Guo, Cao and Li (2012). It gives one label to each document.
    `TopicBoostClassifier` is more accurate, so use this one to study the paper, or when every decision
    must rest on topics.

    Parameters
    ----------
    topic_model : LDA, SVDLDA, PLSA, "passthrough" or None, default=None
        An unfitted topic model, which is used with its own settings and started from the labels. None is an
        LDA whose size, priors and sweeps follow the amount of text and the share of it that is labelled.
        "passthrough" puts words in place of topics, which is the paper's LDABoost.1.
    combine : {"cute", "adaboost"}, default="cute"
        How the learners are trained and weighted: by Cute Integration, or by plain AdaBoost, which is the
        paper's LDABoost.2.
    n_learners : int, default=10
        The number of weak learners.
    select_topics : bool, default=True
        Whether to keep only the topics that set the classes apart.
    levels : bool, default=True
        Whether a word's weight depends on where in the document it stands.
    severity : bool, default=True
        Whether confusing similar classes costs a learner less weight than confusing unlike ones.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label. "balanced" gives all labels the same total weight.
    max_size : str, int or None, default=None
        The most that the saved model may take, such as "3MB". Topics cannot be pruned, so a larger model
        is refused.
    random_state : int, RandomState or None, default=0
        The seed. A seed gives the same model at any thread count.
    n_jobs : int or None, default=None
        The number of threads. None uses every core.
    verbose : bool, default=False
        Whether to draw progress bars.

    Attributes
    ----------
    model_ : Model
        The trained model, which is what `save` writes and `topicboost.load` returns.
    classes_ : ndarray of shape (n_classes,)
        The labels, in the order of the columns of `predict_proba`.
    held_out_ : Evaluation
        How a second model, trained without a fifth of the labelled documents, did on that fifth.
    topics_ : list of Topic
        The topics, largest first. There are none with "passthrough".
    feature_names_in_ : ndarray of str
        The names of the columns, if `fit` was given a data frame.

    See Also
    --------
    TopicBoostClassifier : The ensemble, which is the default method.

    Examples
    --------
    >>> from topicboost import LDABoostClassifier, read
    >>> tickets = read("examples/tickets.csv")
    >>> classifier = LDABoostClassifier().fit(tickets.texts, tickets.labels)
    >>> classifier.predict(["I was charged twice and want a refund"]).tolist()
    ['billing']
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
                "Use LDA, SVD-LDA or PLSA, or use LSA with the ensemble."
            )

    def _train(self, corpus: Corpus, seed: int) -> Trained:
        topic_model = self.topic_model if isinstance(self.topic_model, TopicModel) else None
        if self.topic_model is None:
            topic_model = default_topic_model(corpus, random_state=seed)
        settings = BoostSettings(
            self.combine, self.n_learners, self.select_topics, self.levels, self.severity, seed
        )
        return train(corpus, topic_model, settings)
