"""A map of the documents: an island for each topic, near the topics that it resembles.

An island's area is its share of the documents. A document lies nearer the middle the more it belongs to
the topic, and on the side of the other topics in its mix.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform

from topicboost.parallel.blas import single_threaded_blas

WIDTH = 1000  # of the map, in its own units
COLOURS = 8  # as many as base.css has series
_FILLED = 0.42  # The share of a unit square that the islands take, which leaves them room to find neighbours.
_SMALLEST_SHARE = 0.15  # Of an equal share, so that an empty topic still shows.
_STRAIT = 1.12  # Islands keep this many times the sum of their radii apart.
_NEIGHBOURS, _PULL = 2, 0.08  # Each island is drawn towards this many, by this share of the way at first.
_STEPS, _MOST_WORK = 300, 50_000_000  # Fewer steps for very many islands, as each compares all pairs.
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


class TopicMap(NamedTuple):
    """Positions on a map `WIDTH` wide."""

    centres: np.ndarray  # (topics, 2)
    radii: np.ndarray
    colours: np.ndarray  # from 0 to `COLOURS`, different for neighbours
    points: np.ndarray  # (documents, 2)
    height: float


def draw_map(similarities: np.ndarray, members: np.ndarray, mixes: np.ndarray) -> TopicMap:
    """The map of topics that have these numbers of `members`, with a point for each of the `mixes`."""
    shares = (members / max(members.sum(), 1)).clip(min=_SMALLEST_SHARE / len(members))
    radii = np.sqrt(_FILLED * shares / np.pi)
    with single_threaded_blas():
        centres = _settled(_classical_scaling(similarities), radii, similarities)
    margin = radii[:, None] * _STRAIT
    centres -= (centres - margin).min(axis=0)
    width, height = (centres + margin).max(axis=0)
    centres, radii = centres * WIDTH / width, radii * WIDTH / width
    return TopicMap(centres, radii, _colours(centres), _points(centres, radii, mixes), height * WIDTH / width)


def _classical_scaling(similarities: np.ndarray) -> np.ndarray:
    """The two leading principal coordinates, in a unit square, with no two points alike."""
    centred = similarities - similarities.mean(axis=0)
    vectors = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))[1]
    leading = np.pad(vectors[:, ::-1], ((0, 0), (0, 1)))[:, :2]
    angles = _GOLDEN_ANGLE * np.arange(len(leading))
    nudges = 0.01 * np.column_stack([np.cos(angles), np.sin(angles)])
    return leading / np.ptp(leading, axis=0).clip(min=1e-6) * (len(leading) > 2) + nudges


def _settled(centres: np.ndarray, radii: np.ndarray, similarities: np.ndarray) -> np.ndarray:
    """Pull each island towards its most similar ones and the middle, and push overlapping ones apart."""
    count = len(radii)
    nearest = np.argsort(-similarities, axis=1, kind="stable")[:, : _NEIGHBOURS + 1]
    wanted = _STRAIT * np.add.outer(radii, radii) * (1 - np.eye(count))
    for done in np.linspace(0, 1, min(_STEPS, _MOST_WORK // count**2 + 10)):
        # At first the push is soft, so that islands can pass one another. At last there is only the push.
        pull, stiffness = _PULL * max(0, 1 - 1.25 * done), min(1, 0.02 + 2 * done**2) / 2
        towards_middle = (centres.mean(axis=0) - centres) * [0.06, 0.11]  # More upwards, for a wide map.
        centres = centres + pull * (centres[nearest].mean(axis=1) - centres + towards_middle)
        distances = squareform(pdist(centres)).clip(min=1e-9)
        push = stiffness * (wanted - distances).clip(min=0) / distances
        centres = centres + push.sum(axis=1)[:, None] * centres - push @ centres
    return centres


def _colours(centres: np.ndarray) -> np.ndarray:
    """For each island in turn, the colour whose nearest use so far is farthest away."""
    colours = np.zeros(len(centres), int)
    for island in range(1, len(centres)):
        nearest_use = np.full(COLOURS, np.inf)
        np.minimum.at(nearest_use, colours[:island], np.hypot(*(centres[:island] - centres[island]).T))
        colours[island] = nearest_use.argmax()
    return colours


def _points(centres: np.ndarray, radii: np.ndarray, mixes: np.ndarray) -> np.ndarray:
    points, main_topics = np.zeros((len(mixes), 2)), mixes.argmax(axis=1)
    for topic in np.unique(main_topics):
        rows = np.flatnonzero(main_topics == topic)
        rows = rows[np.argsort(-mixes[rows, topic], kind="stable")]
        towards_others = np.einsum("dk,kx->dx", mixes[rows], centres - centres[topic])
        points[rows] = centres[topic] + radii[topic] * _sunflower(np.arctan2(*towards_others.T[::-1]))
    return points


def _sunflower(directions: np.ndarray) -> np.ndarray:
    """Evenly spread points in the unit disc, from the middle outwards, each towards about its direction."""
    places = np.arange(len(directions))
    angles = (_GOLDEN_ANGLE * places + np.pi) % (2 * np.pi) - np.pi
    rings = np.sqrt(places / 8).astype(int)
    # Within a ring, documents take the places in the order of their directions.
    taken = np.empty_like(places)
    taken[np.lexsort((directions, rings))] = np.lexsort((angles, rings))
    distances = np.sqrt((taken + 0.5) / len(places))
    return distances[:, None] * np.column_stack([np.cos(angles[taken]), np.sin(angles[taken])])
