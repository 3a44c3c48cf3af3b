"""`topicboost train`."""

import json as json_format
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from topicboost import tables
from topicboost.cli.console import say, working
from topicboost.cli.loading import Rank, TopicCount, TopicKind, corpus_from, topic_class, topic_settings
from topicboost.cli.options import Cluster, Data, Overwrite, ReadingOptions, Seed, Threads, check_output
from topicboost.errors import SettingError

if TYPE_CHECKING:
    from topicboost.model.model import Model


def train(
    *data: Data,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    unlabelled: tuple[str, ...] = (),
    categories: str | None = None,
    pretrained: str | None = None,
    distil: bool = False,
    method: Literal["topicboost", "ldaboost"] = "topicboost",
    topic_model: TopicKind = None,
    topics: TopicCount = None,
    rank: Rank = None,
    max_size: str | None = None,
    json: bool = False,
    overwrite: Overwrite = False,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Learn from documents and save a model.

    Parameters
    ----------
    data
        Tables, folders with a subfolder for each label, or - for standard input. Rows with an empty label
        are learned from as unlabelled. Where files give one text different labels, the last file wins.
    output
        The model file to write.
    unlabelled
        More documents, without labels, to learn from. Repeat it for several.
    categories
        A table of the categories' names, with keywords or a description if you have them. They count as
        examples, so DATA needs no labels.
    pretrained
        Add a pretrained encoder, which knows what words mean: "auto", a Hugging Face name or a folder.
    distil
        Let the encoder label the unlabelled rows, and then leave it out of the model, which stays fast.
    method
        The default ensemble, or the classifier of the LDABoost paper.
    max_size
        Prune the model to at most this size, such as 3MB, and say what that cost.
    json
        Print the estimate of accuracy and other facts as JSON.
    """
    started = time.perf_counter()
    check_output(output, [*data, *unlabelled, *filter(None, [categories])], overwrite)
    settings = topic_settings(topic_model, topics, rank)
    if method == "ldaboost" and (categories or pretrained is not None or distil):
        raise SettingError(
            "--categories, --pretrained and --distil go with the default method, not LDABoost."
        )
    named = None if categories is None else tables.read_categories(categories)
    inputs = reading.open_inputs(
        data, unlabelled, "if any" if named else "required", known_labels=named or ()
    )

    # scikit-learn takes a second to import, so mistakes in the command are reported before it.
    from topicboost import LDABoostClassifier, TopicBoostClassifier
    from topicboost.cli.train_summary import summarise
    from topicboost.ensemble.embedding import sized_topic_model
    from topicboost.ldaboost.defaults import default_topic_model

    classifier: Any = TopicBoostClassifier(pretrained=pretrained, distil=distil, categories=named)
    if method == "ldaboost":
        classifier = LDABoostClassifier()
    kind = topic_class(topic_model) if topic_model or settings else None
    classifier.set_params(max_size=max_size, random_state=seed, topic_model=kind and kind())
    classifier._check_settings()
    with working(threads), corpus_from(inputs, cluster, classifier._needs_text) as corpus:
        if kind is not None:
            suited = default_topic_model if method == "ldaboost" else sized_topic_model
            classifier.topic_model = suited(corpus, kind, random_state=seed, **settings)
        model = classifier._fit_corpus(corpus).model_
    model.save(output)
    say(*summarise(model, classifier.held_out_, corpus))
    size = f" ({output.stat().st_size / 1e6:.2f} MB)" if output.is_file() else ""
    say(f"Saved {output}{size} after {time.perf_counter() - started:.1f} s.")
    if json:
        print(json_format.dumps(_facts(model, output), indent=2))


def _facts(model: "Model", output: Path) -> dict[str, Any]:
    about = {name: value for name, value in model.about.items() if name != "columns"}
    return {"model": str(output), "labels": model.labels.names, **about}
