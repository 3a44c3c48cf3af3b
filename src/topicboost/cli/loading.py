"""What the commands that learn share: opening their inputs, and choosing a topic model."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import topicboost
from topicboost.cli.console import say
from topicboost.errors import SettingError
from topicboost.limits import TOPICS, check_limit

if TYPE_CHECKING:
    from topicboost.corpus.corpus import Corpus
    from topicboost.tables import Input
    from topicboost.topics.base import TopicModel

TopicKind = Annotated[
    Literal["lda", "svd-lda", "plsa", "lsa"] | None, Parameter(help="The kind of topic model.")
]
TopicCount = Annotated[str | None, Parameter(help='The number of topics, or "auto" to choose it.')]
Rank = Annotated[str | None, Parameter(help='The rank of svd-lda\'s SVD, or "auto" to choose it.')]

_LISTED_LABELS = 12


def topic_settings(kind: str | None, topics: str | None, rank: str | None) -> dict[str, Any]:
    """The parameters that the options give, checked before any work."""
    if rank is not None and kind != "svd-lda":
        raise SettingError("--rank goes with --topic-model svd-lda.")
    settings: dict[str, Any] = {}
    for name, option, value in (("n_components", "--topics", topics), ("rank", "--rank", rank)):
        if value is not None:
            if value != "auto" and not (value.isdecimal() and int(value) > 0):
                raise SettingError(f'{option} must be a whole number of at least 1 or "auto", not {value!r}.')
            settings[name] = value if value == "auto" else int(value)
    if topics not in (None, "auto"):
        check_limit(settings["n_components"], TOPICS, "topics")
    return settings


def topic_class(kind: str | None) -> type["TopicModel"]:
    """The class that a value of --topic-model names; by default, LDA."""
    return getattr(topicboost, (kind or "lda").replace("-", "").upper())


def topic_model_of(kind: str | None, settings: dict[str, Any], default_size: int, seed: int) -> "TopicModel":
    """An unfitted topic model with the `topic_settings`."""
    return topic_class(kind)(**{"n_components": default_size, "random_state": seed, **settings})


@contextlib.contextmanager
def corpus_from(
    inputs: Sequence["Input"], cluster: str | None, keep_text: bool = False
) -> Iterator["Corpus"]:
    """Read the inputs, here or on a cluster that stays open for the block, and say what was read."""
    from topicboost.corpus.from_files import Reader, read_corpus, read_here

    with contextlib.ExitStack() as stack:
        reader: Reader = read_here
        if cluster is not None:
            from topicboost.cluster import connect, reader_on

            reader = reader_on(stack.enter_context(connect(cluster)))
        corpus, notes = read_corpus(inputs, reader, keep_text)
        say(*notes)
        if corpus.label_counts:
            say(*_describe_labels(corpus))
        yield corpus


def _describe_labels(corpus: "Corpus") -> Iterator[str]:
    counts = sorted(corpus.label_counts.items(), key=lambda item: -item[1])
    listed = ", ".join(f"{label} ({count:,})" for label, count in counts[:_LISTED_LABELS])
    if len(counts) > _LISTED_LABELS:
        listed += f" and {len(counts) - _LISTED_LABELS:,} more"
    yield f"{corpus.n_labelled:,} labelled documents, {corpus.n_unlabelled:,} unlabelled."
    yield f"{len(counts):,} labels{' (multi-label)' * corpus.multilabel}: {listed}."
    if len(counts) > 2 and set(map(str, corpus.label_counts)) == set(map(str, range(-1, len(counts) - 1))):
        yield "-1 was read as a label. If it marks unlabelled rows, as in scikit-learn, empty those cells."


@contextlib.contextmanager
def rereadable(paths: Sequence[str]) -> Iterator[list[str]]:
    """The paths, with standard input saved to a temporary file, for commands that read their data twice."""
    if "-" not in paths:
        yield list(paths)
        return
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "standard input")
        with saved.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield [str(saved) if path == "-" else path for path in paths]
