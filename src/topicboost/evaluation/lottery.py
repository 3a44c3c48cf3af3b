"""Draw texts at random in a way that training can recognise from the texts alone.

Every text holds a fixed ticket between 0 and 1, a hash of its characters. `suggest` draws the unlabelled
texts with the lowest tickets. Once they are labelled, the labelled texts crowd below some cutoff, and those
below it are a random sample of the collection, however the others were chosen.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from topicboost.model.text_keys import NO_KEY

RANDOM_SHARE = 0.25
"""The share of each batch of suggestions that is drawn at random."""

# The log likelihood ratio that counts as a crowd. Chance alone reaches it in under one corpus in 500.
_LEAST_EVIDENCE = 9.0
_TICKET_BITS = 48  # the low bits of a key; the high ones decide which texts a small model remembers


class Draw(NamedTuple):
    """What the tickets of the labelled texts tell of how they were chosen."""

    cutoff: float  # texts with a ticket up to this are a random sample
    drawn: float  # about how many of them `suggest` drew; the others were labelled for another reason
    population: float  # about how many texts they were drawn from, labelled ones included


def tickets(keys: np.ndarray) -> np.ndarray:
    """Each text's ticket, from its `text_keys`. A text with no key comes last."""
    numbers = keys & np.uint64(2**_TICKET_BITS - 1)
    return np.where(keys == NO_KEY, 1.0, (numbers + 0.5) / 2**_TICKET_BITS)


def find_draw(keys: np.ndarray) -> Draw | None:
    """The likeliest cutoff below which the labelled texts crowd, or None if they are evenly spread."""
    ordered = np.unique(tickets(keys))
    n = len(ordered)
    cutoffs, below = ordered[:-1], np.arange(1, n)
    evidence = xlogy(below, below / n / cutoffs) + xlogy(n - below, (n - below) / n / (1 - cutoffs))
    evidence[below / n <= cutoffs] = 0
    if n < 2 or evidence.max() < _LEAST_EVIDENCE:
        return None
    best = int(evidence.argmax())
    cutoff, count = float(cutoffs[best]), best + 1
    by_chance = (n - count) * cutoff / (1 - cutoff)
    return Draw(cutoff, count - by_chance, count / cutoff)
