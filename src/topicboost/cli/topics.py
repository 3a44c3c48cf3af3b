"""`topicboost topics`."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from topicboost.cli.console import say, working
from topicboost.cli.loading import (
    Rank,
    TopicCount,
    TopicKind,
    corpus_from,
    rereadable,
    topic_model_of,
    topic_settings,
)
from topicboost.cli.options import Cluster, Data, Overwrite, ReadingOptions, Seed, Threads
from topicboost.cli.topic_output import MODEL_SUFFIX, TopicOutputs, print_topics
from topicboost.errors import DataError, SettingError
from topicboost.model.file import TOPICS, is_model, kind_of
from topicboost.model.model import load
from topicboost.pretrained import check_choice, open_encoder
from topicboost.review.sources import columns_of
from topicboost.tables import Input
from topicboost.tables.decoding import detect
from topicboost.topics.topic_set import TopicSet, as_topic_set, load_topics
from topicboost.topics.tree import numbers_before


def topics(
    *data: Data,
    topics: TopicCount = None,
    output: Annotated[tuple[Path, ...], Parameter(name=["--output", "-o"])] = (),
    pretrained: str | None = None,
    stop_words: Path | None = None,
    merge: tuple[str, ...] = (),
    topic_model: TopicKind = None,
    rank: Rank = None,
    json: bool = False,
    overwrite: Overwrite = False,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    reading: ReadingOptions = ReadingOptions(),
) -> None:
    """Find the topics of any documents, or sort documents into those of a model.

    Parameters
    ----------
    data
        Documents to find topics in; or saved topics or a classifier, optionally followed by documents.
    output
        A page (.html), the topics to use again (.topicboost), or each row with its topics (.xlsx, .csv,
        .tsv, .jsonl or .parquet). Repeat it for several.
    pretrained
        A sentence encoder to help find the topics: "auto", a name or a folder.
    stop_words
        A text file of words to ignore, besides the function words of the documents' languages.
    merge
        The numbers of topics to make into one, such as 3,7. Repeat it for several merges.
    json
        Print the topics as JSON.
    """
    if not data:
        raise SettingError("Name a model, or at least one file or folder of documents.")
    is_saved = is_model(data[0]) or data[0].endswith(MODEL_SUFFIX)
    settings, merges = topic_settings(topic_model, topics, rank), list(map(_numbers, merge))
    if is_saved and (settings or topic_model or stop_words or cluster):
        raise SettingError("A model's topics are fixed. To find others, give documents in its place.")
    inputs = [*data, str(stop_words)] if stop_words else data
    outputs = TopicOutputs.checked(output, inputs, overwrite, has_documents=len(data) > is_saved)
    with working(threads), rereadable(data[is_saved:]) as paths:
        if is_saved:
            model = _opened(data[0], pretrained)
            sources = [reading.open(path, "none", trained=columns_of(model)) for path in paths]
            outputs.check_sources(sources)
        else:
            opened = reading.open_inputs(paths, labels="optional")
            sources = [given.source for given in opened]
            outputs.check_sources(sources)
            model = _fitted(opened, topic_model, settings, pretrained, stop_words, seed, cluster)
        merged = model.merged(*merges)
        census = outputs.write(merged, sources, numbers_before(model.topic_model, merged.topic_model))
        say(*(note for source in sources if is_saved for note in source.notes()))
    print_topics(census, json)


def _numbers(merge: str) -> list[int]:
    with contextlib.suppress(ValueError):
        numbers = [int(number.lstrip("#")) for number in merge.replace(",", " ").split()]
        if len(numbers) > 1:
            return numbers
    raise SettingError(f"--merge takes two or more topic numbers, such as 3,7, not {merge!r}.")


def _opened(path: str, pretrained: str | None) -> TopicSet:
    return load_topics(path, pretrained) if kind_of(path) == TOPICS else as_topic_set(load(path, pretrained))


def _stop_words_in(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read the stop words in {path}: {error.strerror}.") from error
    encoding = detect(content) if content else "utf-8"
    if encoding is None:
        raise DataError(f"{path} is not a text file. Save the stop words as plain text, one on each line.")
    return content.decode(encoding, "replace").split()


def _fitted(
    inputs: Sequence[Input],
    kind: str | None,
    settings: dict[str, Any],
    pretrained: str | None,
    stop_words: Path | None,
    seed: int,
    cluster: str | None,
) -> TopicSet:
    # Saved topics are applied without scikit-learn, which takes a second to import.
    from topicboost.topics.finding import default_size, fit_topic_set

    if pretrained is not None:
        check_choice(pretrained)
        if kind:
            raise SettingError("--pretrained helps the default topics, so it cannot go with --topic-model.")
    ignored = _stop_words_in(stop_words) if stop_words else None
    with corpus_from(inputs, cluster, keep_text=pretrained is not None) as corpus:
        model = fit_topic_set(
            corpus,
            topic_model_of(kind, settings, default_size(corpus), seed) if kind else None,
            n_topics=settings.get("n_components"),
            stop_words=ignored,
            seed=seed,
            encoder=None if pretrained is None else open_encoder(pretrained, corpus.sample_texts()),
        )
    say(f"Topic model: {model.topic_model.kind}.")
    return model
