"""One self-contained HTML page about the topics of some documents."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from topicboost.atomic import StrPath, check_output
from topicboost.errors import DataError
from topicboost.report.mail import one_line
from topicboost.report.rendering import write_page
from topicboost.report.topic_map import WIDTH, TopicMap, draw_map
from topicboost.tables.source import BATCH_CHARACTERS, BATCH_ROWS
from topicboost.text.documents import Fields, as_documents
from topicboost.topics.census import Census
from topicboost.topics.topic_set import as_topic_set
from topicboost.topics.tree import Merge, similarities

DEFAULT_TITLE = "Topics"
_TREE_WIDTH = 100  # in the tree's own units, in which a topic's row is 1 high
_STABLE, _FAIRLY_STABLE = 0.75, 0.5  # The usual bounds on the Jaccard index of a cluster.


class Fork(NamedTuple):
    """A fork of the tree as it is drawn."""

    path: str  # for SVG
    first: int  # the first and last rows under it
    last: int


def write_topics_page(model: Any, texts: Any, *, path: StrPath, title: str = DEFAULT_TITLE) -> None:
    """Write a page with a map of the texts, the tree of their topics, and each topic's details.

    The page is one file that works offline. It holds excerpts of the texts.

    Parameters
    ----------
    model : FoundTopics, TopicSet or a trained classifier
        The topics.
    texts : sequence of str, or a data frame or mapping of fields
        The documents to show, which need not be those that the topics were found in.
    path : str or path
    title : str, default "Topics"

    Examples
    --------
    >>> import topicboost
    >>> texts = topicboost.read("examples/tickets.csv").texts
    >>> write_topics_page(topicboost.find_topics(texts, n_topics=4), texts, path="topics.html")
    """
    census = Census(as_topic_set(model))
    check_output(path)
    for batch in as_documents(texts, census.model.fields).batches(BATCH_CHARACTERS, BATCH_ROWS):
        census.add(batch)
    write_census(census, path, range(len(census.members)), title)


def write_census(
    census: Census, path: StrPath, merge_numbers: Sequence[int], title: str = DEFAULT_TITLE
) -> None:
    """`write_topics_page` for documents that have been counted. `--merge` knows topics by `merge_numbers`."""
    if not census.documents:
        raise DataError("There are no documents to show.")
    model = census.model
    topic_map, dots = _mapped(census)
    order, forks = _drawn_tree(model.tree)
    stabilities = [topic.stability for topic in model.topics if topic.stability is not None]
    write_page(
        path,
        "topics_page.html",
        ["topics_page.css", "topics_page.js"],
        title=title,
        census=census,
        topics=model.topics,
        members=census.members.tolist(),
        shares=census.shares,
        typical=census.typical.by_topic(),
        map=topic_map,
        map_width=WIDTH,
        dots=dots,
        dot_radius=round(float(np.sqrt((topic_map.radii**2).sum() / len(census.sample)) * 0.6), 1),
        order=order,
        merge_numbers=merge_numbers,
        forks=forks,
        n_stable=sum(stability >= _STABLE for stability in stabilities) if stabilities else None,
        verdict=_verdict,
        excerpt=partial(excerpt, fields=model.fields),
    )


def _mapped(census: Census) -> tuple[TopicMap, list[list[Any]]]:
    """The map, and each island's dots as (x, y, document). Any outliers have the last island."""
    likeness, members = similarities(census.model.topic_model), census.members
    mixes = np.array([document.mix for document in census.sample])
    if census.outliers:
        is_outlier = np.array([document.fits_no_topic for document in census.sample])
        likeness, members = np.pad(likeness, (0, 1)), np.append(members, census.outliers)
        mixes = np.column_stack([mixes, 2 * is_outlier])  # more than any share
    topic_map = draw_map(likeness, members, mixes)
    dots: list[list[Any]] = [[] for _ in members]
    for document, mix, point in zip(census.sample, mixes, topic_map.points.round(1).tolist(), strict=True):
        dots[mix.argmax()].append((*point, document))
    return topic_map, dots


def _verdict(stability: float) -> str:
    if stability >= _STABLE:
        return "stable"
    return "fairly stable" if stability >= _FAIRLY_STABLE else "unstable"


def excerpt(text: str, length: int, fields: Fields) -> str:
    """The start of a text on one line, in the room of about `length` letters."""
    line = one_line(text.replace("\n", " — ", 1) if len(fields) > 1 else text)
    # East Asian characters, which start about here, are twice as wide.
    widths = accumulate(1 if character < "\u1100" else 2 for character in line[:length])
    shown = line[: sum(width <= length for width in widths)]
    return shown + "…" * (len(shown) < len(line))


def _drawn_tree(tree: Sequence[Merge]) -> tuple[list[int], list[Fork]]:
    """The topics in the order of the tree's leaves, and its forks, which open to the right."""
    leaves = [[topic] for topic in range(len(tree) + 1)]
    branches = []
    for merge in tree:
        upper, lower = sorted(merge[:2], key=lambda branch: leaves[int(branch)][0])  # The larger topic first.
        branches.append((int(upper), int(lower)))
        leaves.append(leaves[int(upper)] + leaves[int(lower)])
    rows = np.argsort(leaves[-1]).tolist()
    ends = [(float(_TREE_WIDTH), row + 0.5) for row in rows]
    # Distances bunch up near 1, so the forks are spaced by their rank.
    depths = np.linspace(0.92 * _TREE_WIDTH, 0.04 * _TREE_WIDTH, len(tree)).tolist()
    forks = []
    for (upper, lower), x, under in zip(branches, depths, leaves[len(rows) :], strict=True):
        (upper_x, upper_y), (lower_x, lower_y) = ends[upper], ends[lower]
        path = f"M{upper_x:.1f} {upper_y:.2f}H{x:.1f}V{lower_y:.2f}H{lower_x:.1f}"
        forks.append(Fork(path, rows[under[0]], rows[under[-1]]))
        ends.append((x, (upper_y + lower_y) / 2))
    return leaves[-1], forks
