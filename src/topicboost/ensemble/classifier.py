"""The default classifier."""

from typing import Any

from sklearn.utils import Tags

from topicboost.corpus.corpus import Corpus
from topicboost.ensemble.categories import as_categories, with_examples
from topicboost.ensemble.train import train, with_vectors
from topicboost.errors import SettingError
from topicboost.pretrained import check_choice
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import check_topic_model
from topicboost.training.estimator import TextClassifier
from topicboost.training.merging import Trained


class TopicBoostClassifier(TextClassifier):
    """Classify texts with an ensemble of linear models on words, characters, topics and meaning.

    The members are weighted on held-out documents, so there is nothing to tune. Texts whose label is None
    are learned from too. A list of labels for each text, or a 0/1 matrix, makes the problem multi-label.

    Parameters
    ----------
    pretrained : str, path or object, default=None
        A sentence encoder to add to the ensemble, which helps most with short texts and few labels: "auto",
        a Hugging Face name, a folder, or an object with an ``encode(texts)`` method. A name or a folder
        needs the extra ``pretrained``. With None, nothing is downloaded.
    distil : bool, default=False
        Whether the encoder only labels the unlabelled texts for the other members, and is then left out.
        The model then predicts as fast as one without an encoder, and needs no extra.
    categories : list or dict, default=None
        The names of the categories, or a dict from each name to a list of keywords or a description. They
        count as examples, so `fit` needs no labels.
    topic_model : LDA, SVDLDA, PLSA or LSA, default=None
        A topic model whose topics are used in the decision. With None, several small LDA models are used
        when there are unlabelled texts to learn from, and otherwise one only describes the texts.
    class_weight : "balanced" or dict, default=None
        A weight for each label. Only their ratios matter.
    max_size : int or str, default=None
        The most that the saved model may take, in bytes or as text such as "3MB".
    random_state : int, RandomState or None, default=0
        The seed. A seed gives the same model at any number of threads.
    n_jobs : int, default=None
        The number of threads; None for all cores.
    verbose : bool, default=False
        Whether to draw progress bars.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in the order of the columns of `predict_proba`.
    model_ : Model
        The trained model, which is what `save` writes and `load` returns.
    held_out_ : HeldOutEvaluation
        Scores on training texts that were each predicted without their own label. Its ``estimate`` is the
        expected accuracy on other texts with a 95% interval, or None if there is no honest one.
    topics_ : list of Topic
        The topics of the training texts, largest first.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of the columns that `fit` was given. Defined only if it was given a data frame or a dict.
    n_features_in_ : int
        The number of those columns.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, read
    >>> data = read("examples/tickets.csv")
    >>> classifier = TopicBoostClassifier().fit(data.texts, data.labels)
    >>> classifier.predict(["My parcel never arrived"]).tolist()
    ['delivery']

    With no labels, name the categories:

    >>> categories = {"money": ["invoice", "charged", "refund"], "shipping": ["parcel", "courier"]}
    >>> classifier = TopicBoostClassifier(categories=categories).fit(data.texts)
    >>> classifier.predict(["I was charged twice"]).tolist()
    ['money']
    """

    def __init__(
        self,
        *,
        pretrained: Any = None,
        distil: bool = False,
        categories: Any = None,
        topic_model: TopicModel | None = None,
        class_weight: Any = None,
        max_size: str | int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.pretrained = pretrained
        self.distil = distil
        self.categories = categories
        self.topic_model = topic_model
        self.class_weight = class_weight
        self.max_size = max_size
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.target_tags.required = self.categories is None
        return tags

    @property
    def _needs_text(self) -> bool:
        return self.pretrained is not None

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.topic_model is not None:
            check_topic_model(self.topic_model)
        if self.categories is not None:
            as_categories(self.categories)
        if self.pretrained is not None:
            check_choice(self.pretrained)
        elif self.distil:
            raise SettingError(
                'Distilling needs an encoder to learn from: add pretrained="auto" (--pretrained auto).'
            )

    def _prepare(self, corpus: Corpus) -> Corpus:
        if self.pretrained is not None:
            corpus = with_vectors(corpus, self.pretrained)
        return with_examples(corpus, as_categories(() if self.categories is None else self.categories))

    def _train(self, corpus: Corpus, seed: int) -> Trained:
        return train(corpus, self.topic_model, seed, distil=self.distil)
