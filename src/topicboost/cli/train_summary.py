"""What `topicboost train` says about the model that it made."""

from collections.abc import Iterator

from topicboost.corpus.corpus import Corpus
from topicboost.evaluation.estimate import HeldOutEvaluation, describe
from topicboost.model.model import Model

# An encoder gained five points or more on corpora of short texts with this few labels for each class.
_FEW_LABELS_PER_CLASS, _SHORT_TEXT_TOKENS = 100, 60
_POOL_TO_DISTIL = (
    1_000  # A student learns little from fewer documents, or from fewer than the labels give it.
)


def summarise(model: Model, held_out: HeldOutEvaluation, corpus: Corpus) -> Iterator[str]:
    """Sentences on what the model learned from, and how well it is expected to do."""
    about = model.about
    if "encoder" in about:
        yield f"Encoder: {about['encoder']}."
    if corpus.n_unlabelled:
        yield _use_of_unlabelled(model)
    if model.topic_model:
        yield f"Topic model: {model.topic_model.kind}."
    if "distillation_cost" in about:
        yield from _distillation(about["distillation_cost"], corpus)
    if "shrunk" in about:
        yield from _pruning(model)
    yield from describe(held_out)
    if about["method"] == "topicboost" and "encoder" not in about and _would_gain_from_encoder(corpus):
        yield "Hint: with short texts and few labels, --pretrained auto often gains several points."


def _use_of_unlabelled(model: Model) -> str:
    if used := model.about["unlabelled"]:
        return f"Learned from {used:,} of the unlabelled documents."
    misleads = model.about.get("pool_misleads")
    reason = "mostly of one class, or unlike the labelled ones" if misleads else "too few beside the labels"
    return f"The unlabelled documents were not used: they are {reason}."


def _distillation(cost: float | None, corpus: Corpus) -> Iterator[str]:
    if cost is None:
        effect = "There are no labels to measure the cost of that by."
    elif cost > 0:
        effect = f"That cost {100 * cost:.1f} points of accuracy on held-out documents."
    else:
        effect = "That cost no accuracy on held-out documents."
    yield f"Distilled: the encoder taught the other members, and is left out of the model. {effect}"
    if corpus.n_unlabelled < max(_POOL_TO_DISTIL, corpus.n_labelled):
        yield (
            f"There are too few unlabelled documents ({corpus.n_unlabelled:,}) for distilling to pay, "
            "since the encoder teaches by labelling them. Add more with --unlabelled, or leave out --distil."
        )


def _pruning(model: Model) -> Iterator[str]:
    shrunk = model.about["shrunk"]
    yield "Pruned {:,} features to {:,}.".format(*shrunk["features"])
    if "micro_f1" in shrunk:
        measure = "micro-F1" if model.labels.multilabel else "accuracy"
        yield "That took held-out {} from {:.1%} to {:.1%}.".format(measure, *shrunk["micro_f1"])


def _would_gain_from_encoder(corpus: Corpus) -> bool:
    documents, tokens = corpus.sizes.sum(axis=0)
    few_labels = corpus.n_labelled <= _FEW_LABELS_PER_CLASS * len(corpus.label_counts)
    return few_labels and tokens <= _SHORT_TEXT_TOKENS * documents
