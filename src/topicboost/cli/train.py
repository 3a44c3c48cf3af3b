"""`topicboost train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from topicboost.cli.console import say, working
from topicboost.cli.loading import Rank, TopicCount, TopicKind, corpus_from, topic_model_of, topic_settings
from topicboost.cli.options import Cluster, Data, Reading, Seed, Threads
from topicboost.tables import check_output

if TYPE_CHECKING:
    from topicboost.evaluation.metrics import Evaluation
    from topicboost.model.model import Model


def train(
    *data: Data,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    method: Literal["topicboost", "ldaboost"] = "topicboost",
    unlabelled: tuple[str, ...] = (),
    topic_model: TopicKind = None,
    topics: TopicCount = None,
    rank: Rank = None,
    max_size: str | None = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    reading: Reading = Reading(),
) -> None:
    """Learn from labelled documents and save a model.

    Parameters
    ----------
    data
        Tables, folders with a subfolder for each label, or - for standard input. Rows with an empty label
        are learned from as unlabelled.
    output
        The model file to write.
    method
        The default committee, or the classifier of the LDABoost paper.
    unlabelled
        More documents, without labels, to learn from. Repeat it for several.
    max_size
        Prune the model to at most this size, such as 3MB, and say what that cost.
    """
    started = time.perf_counter()
    check_output(output, [*data, *unlabelled])
    settings = topic_settings(topic_model, topics, rank)

    from topicboost.corpus.from_files import open_inputs

    inputs = open_inputs(data, unlabelled, reading.columns, reading.encoding, sheet=reading.sheet)

    from topicboost import LDABoostClassifier, TopicBoostClassifier
    from topicboost.ldaboost.classifier import LDA_SETTINGS, default_size

    kind = LDABoostClassifier if method == "ldaboost" else TopicBoostClassifier
    classifier = kind(max_size=max_size, random_state=seed)
    if topic_model or settings:
        if method == "ldaboost" and topic_model in (None, "lda"):
            settings |= LDA_SETTINGS
        classifier.topic_model = topic_model_of(topic_model, settings, 1, seed)
    classifier._check_settings()
    with working(threads), corpus_from(inputs, cluster) as corpus:
        if classifier.topic_model is not None:
            classifier.topic_model = topic_model_of(topic_model, settings, default_size(corpus), seed)
        model = classifier._fit_corpus(corpus).model_
    model.save(output)
    _summarise(model, classifier.held_out_, corpus.n_unlabelled)
    size = f" ({output.stat().st_size / 1e6:.2f} MB)" if output.is_file() else ""
    say(f"Saved {output}{size} after {time.perf_counter() - started:.1f} s.")


def _summarise(model: "Model", held_out: "Evaluation", n_unlabelled: int) -> None:
    about = model.about
    if n_unlabelled and about["unlabelled"] and "topics" in about.get("members", ["topics"]):
        say(f"Learned from {about['unlabelled']:,} of the unlabelled documents.")
    elif n_unlabelled:
        say("The unlabelled documents got no vote: they are too few beside the labels, or did not help.")
    if model.topic_model:
        say(f"Topic model: {model.topic_model.kind}.")
    if "shrunk" in about:
        (before, after), (full, small) = about["shrunk"]["features"], about["shrunk"]["micro_f1"]
        measure = "micro-F1" if model.labels.multilabel else "accuracy"
        say(
            f"Pruned {before:,} features to {after:,}.",
            f"That took held-out {measure} from {full:.1%} to {small:.1%}.",
        )
    if not held_out.documents:
        say("There are too few documents to hold any out, so there is no estimate of accuracy.")
        return
    main = (
        f"micro-F1 {held_out.micro_f1:.3f}"
        if model.labels.multilabel
        else f"accuracy {held_out.accuracy:.1%}"
    )
    say(f"Held-out estimate ({held_out.documents:,} documents): {main}, macro-F1 {held_out.macro_f1:.3f}.")
    if confused := held_out.most_confused(3):
        say(
            "Most confused: "
            + "; ".join(f"{true} taken for {given} ({count:,})" for true, given, count in confused)
            + "."
        )
