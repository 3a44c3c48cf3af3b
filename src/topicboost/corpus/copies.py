"""Which documents are copies of one another, but for a reference number, a "Re:" or a signature.

Two documents are near-copies if the words that they share, mostly in the same order, far outweigh those that
they do not. A word weighs by its idf, so a footer under every ticket does not make the tickets copies.
A document is compared only with a few that share two of its rarest words, so time is linear in the tokens.
It is always compared with the shortest of a group, so a chain of similar texts does not become one group.
"""

import numpy as np

from topicboost.corpus.part import Part
from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import CODE_MASK
from topicboost.text.keys import distinct, pair_key

_ANCHORS = 5  # rarest words of a document; a signature may push out two or three
_LEAST_SHARED = 2  # words
_LONGEST_RATIO = 4  # of the lengths of two copies

# Copies may differ by a tenth of the weight that they share. They may differ by a signature too, if what they
# share is unlikely to be chance. A word of only one document weighs 1.
_TOLERANCE, _SIGNATURE_WEIGHT = 0.1, 3.0
_CHANCE_WEIGHT = 2.5
_CHANCE_WEIGHT_OF_A_WHOLE_TEXT, _SHORTEST_WHOLE_TEXT = 0.8, 5  # where one text holds all of the other

# A rare number, or a word that no other document holds, may fill a slot of a template, as a name does.
# Such words are free of charge while there are enough shared words for each.
_SHARED_FOR_A_NUMBER, _SHARED_FOR_A_NAME = 4, 8
_MOST_SHARED_FOR_SLOTS = 32  # A table of figures is more than a template.
_RARE_NUMBER_DOCUMENTS, _RARE_NUMBER_SHARE = 3, 0.002


def copy_groups(part: Part) -> np.ndarray:
    """A number for each document, from 0, which it shares with its copies and near-copies.

    The numbers follow the fingerprints, so they do not depend on the order of the documents.
    """
    leaders, texts, _ = _leaders_of(part)
    numbers = np.cumsum(leaders == np.arange(len(leaders))) - 1
    return numbers[leaders][texts]


def group_fingerprints(part: Part) -> np.ndarray:
    """For each document, one fingerprint that it shares with its copies and near-copies."""
    leaders, texts, fingerprints = _leaders_of(part)
    return fingerprints[leaders][texts]


def _leaders_of(part: Part) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shortest of each distinct text's group, each document's text, and each text's fingerprint."""
    ids, bounds, _, words = part.tokens
    fingerprints, texts = np.unique(part.fingerprints, return_inverse=True)
    documents = np.empty(len(fingerprints), np.int64)
    documents[texts] = np.arange(len(texts))
    starts, ends = bounds[documents], bounds[documents + 1]

    counts = _document_counts(ids, starts, ends, len(words.keys))
    counts[words.is_punctuation()] = 0  # which leaves it out
    first_codes = words.letters[words.bounds[:-1]] & CODE_MASK
    is_number = (first_codes >= ord("0")) & (first_codes <= ord("9"))
    is_rare_number = is_number & (counts <= _RARE_NUMBER_DOCUMENTS + _RARE_NUMBER_SHARE * len(documents))
    slot_costs = np.where(is_rare_number, _SHARED_FOR_A_NUMBER, _SHARED_FOR_A_NAME * (counts == 1))
    weights = (1 - np.log(counts.clip(min=1), dtype=np.float32) / np.log(len(documents) + 2)) ** 2
    # Rarest first, and among equals by key. Words that cannot lead to a copy come last.
    ranks = counts.astype(np.uint64) << np.uint64(32) | words.keys >> np.uint64(32)
    ranks[(counts == 0) | (slot_costs > 0)] = np.iinfo(np.uint64).max
    keys = _anchor_keys(ids, starts, ends, ranks)
    anchors = np.where(keys > 0, distinct(keys.ravel(), keys.size)[0].reshape(keys.shape), -1)
    lengths = (ends - starts).clip(max=np.iinfo(np.uint16).max).astype(np.uint16)  # which sort in linear time
    shortest_first = np.argsort(lengths, kind="stable")
    return (
        _leaders(ids, starts, ends, shortest_first, anchors, counts, weights, slot_costs),
        texts,
        fingerprints,
    )


@kernel
def _document_counts(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, n_words: int) -> np.ndarray:
    counts, last_holder = np.zeros(n_words, np.int32), np.full(n_words, -1, np.int32)
    for text in range(len(starts)):
        for position in range(starts[text], ends[text]):
            word = np.uint64(ids[np.uint64(position)])
            counts[word] += last_holder[word] != text
            last_holder[word] = text
    return counts


@kernel
def _anchor_keys(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """For each text, a key for each two neighbours among its words of lowest rank; 0 for none."""
    no_word = ~np.uint64(0)
    keys, lowest = np.zeros((len(starts), _ANCHORS - 1), np.uint64), np.empty(_ANCHORS, np.uint64)
    for text in range(len(starts)):
        lowest[:] = no_word
        for position in range(starts[text], ends[text]):
            rank = ranks[np.uint64(ids[np.uint64(position)])]
            if rank < lowest[_ANCHORS - 1]:
                for place in range(_ANCHORS):  # an insertion without branches, which drops a repeat
                    held = lowest[place]
                    lowest[place] = min(held, rank)
                    rank = no_word if held == rank else max(held, rank)
        for place in range(_ANCHORS - 1):
            if lowest[place + 1] != no_word:
                keys[text, place] = pair_key(lowest[place], lowest[place + 1])
    return keys


@kernel
def _leaders(
    ids: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    order: np.ndarray,
    anchors: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    slot_costs: np.ndarray,
) -> np.ndarray:
    """For each text, the first one in `order` that it is a near-copy of, or itself."""
    leaders = np.arange(len(starts))
    latest = np.full(anchors.size, -1)  # the last leader with each anchor
    marks, comparison = np.zeros((len(counts), 2), np.int64), 0
    for text in order:
        own, tried = ids[starts[text] : ends[text]], -1
        for anchor in anchors[text]:
            leader = latest[anchor] if anchor >= 0 else -1
            if leader < 0 or leader == tried:
                continue
            tried, comparison = leader, comparison + 2
            if _are_copies(
                ids[starts[leader] : ends[leader]], own, counts, weights, slot_costs, marks, comparison
            ):
                leaders[text] = leader
                break
        for anchor in anchors[text]:
            if anchor >= 0:
                latest[anchor] = leaders[text]
    return leaders


@helper
def _are_copies(
    first: np.ndarray,
    second: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    slot_costs: np.ndarray,
    marks: np.ndarray,
    stamp: int,
) -> bool:
    """Compare two texts. `marks` is room for a stamp and the word before, for each word; `stamp` is new."""
    if max(len(first), len(second)) > _LONGEST_RATIO * min(len(first), len(second)):
        return False
    own_weight, slot_weight, slot_cost, n_words, previous = 0.0, 0.0, 0, 0, -1
    for word in first:
        if counts[word] and marks[word, 0] < stamp:
            marks[word, 0], marks[word, 1], previous = stamp, previous, word
            own_weight += weights[word]
            slot_weight += weights[word] * (slot_costs[word] > 0)
            slot_cost += slot_costs[word]
            n_words += 1
    shared, in_order, shared_weight, previous = 0, 0, 0.0, -1
    for word in second:
        if counts[word] and marks[word, 0] <= stamp:
            is_shared = marks[word, 0] == stamp
            sign = -1 if is_shared else 1  # A shared word was counted above as the first text's own.
            own_weight += sign * weights[word]
            slot_weight += sign * weights[word] * (slot_costs[word] > 0)
            slot_cost += sign * slot_costs[word]
            shared += is_shared
            shared_weight += is_shared * weights[word]
            in_order += is_shared and marks[word, 1] == previous
            marks[word, 0], previous = stamp + 1, word
    if slot_cost <= 2 * min(shared, _MOST_SHARED_FOR_SLOTS):  # Each of the two texts fills the slots.
        own_weight -= slot_weight
    signature = shared_weight - _CHANCE_WEIGHT
    is_whole = shared == n_words >= _SHORTEST_WHOLE_TEXT and in_order >= shared - 1
    if is_whole and shared_weight >= _CHANCE_WEIGHT_OF_A_WHOLE_TEXT:
        signature = 2 * shared_weight
    tolerated = _TOLERANCE * shared_weight + min(max(signature, 0), _SIGNATURE_WEIGHT)
    return shared >= _LEAST_SHARED and 2 * in_order >= shared and own_weight <= tolerated
