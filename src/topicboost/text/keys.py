"""Words, pairs and subwords as 64-bit keys, and the hash table that finds them.

The keys are part of the model format: changing how they are made needs a new tokenizer version.
"""

import os

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.lanes import prefetch

WORD = np.uint64(0xCBF29CE484222325)
SUBWORD = np.uint64(0x6A09E667F3BCC909)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_CODE = np.uint64(0x1FFFFF)
_HALF = np.uint64(32)
_LOOK_AHEAD = 16

# Where a key lies in a table changes no result, so it is random: no file or text can aim at one slot.
_SCATTER = np.uint64(int.from_bytes(os.urandom(8)) | 1)


@helper
def extend(key: np.uint64, character: np.uint32) -> np.uint64:
    """The key of a string with one more character."""
    return (key ^ (np.uint64(character) & _CODE)) * _ODD


@helper
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of two keys in this order."""
    return (first ^ (first >> _HALF)) * _ODD + second


def empty_table(capacity: int) -> np.ndarray:
    """Slots of (key, number + 1) for `capacity` keys; the last row holds the multiplier and the shift."""
    bits = (2 * capacity + 1).bit_length()
    table = np.zeros(((1 << bits) + 1, 2), np.uint64)
    table[-1, 0] = _SCATTER
    table[-1, 1] = 64 - bits
    return table


@helper
def _home(table: np.ndarray, key: np.uint64) -> np.uint64:
    last = np.uint64(len(table) - 1)
    return ((key ^ (key >> _HALF)) * table[last, 0]) >> table[last, 1]


@helper
def _slot(table: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the empty one where it belongs."""
    slot = _home(table, key)
    while table[slot, 0] != key and table[slot, 1]:
        slot = (slot + np.uint64(1)) & np.uint64(len(table) - 2)
    return slot


@helper
def find(table: np.ndarray, key: np.uint64) -> np.int64:
    """The number of `key`, or -1."""
    return np.int64(table[_slot(table, key), 1]) - 1


@kernel
def find_all(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The number of each key, or -1."""
    numbers = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        if index + _LOOK_AHEAD < len(keys):
            prefetch(table, _home(table, keys[index + _LOOK_AHEAD]) << np.uint64(1))
        numbers[index] = find(table, keys[index])
    return numbers


@kernel
def _number(table: np.ndarray, keys: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    """Number the keys as they first appear. Returns how many differ, or -1 if `firsts` is too short."""
    count = 0
    for index in range(len(keys)):
        if index + _LOOK_AHEAD < len(keys):
            prefetch(table, _home(table, keys[index + _LOOK_AHEAD]) << np.uint64(1))
        slot = _slot(table, keys[index])
        if not table[slot, 1]:
            if count == len(firsts):
                return -1
            firsts[count] = index
            count += 1
            table[slot, 0] = keys[index]
            table[slot, 1] = count
        numbers[index] = np.int64(table[slot, 1]) - 1
    return count


def distinct(keys: np.ndarray, expected: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each key's number in order of first appearance, where each number first appears, and their table.

    `expected` is a guess at how many keys differ; a low one costs a second try.
    """
    numbers = np.empty(len(keys), np.int32)
    while True:
        table = empty_table(min(expected, len(keys)))
        firsts = np.empty(len(table) // 2, np.int64)
        count = _number(table, keys, numbers, firsts)
        if count >= 0:
            return numbers, firsts[:count], table
        expected = 4 * len(firsts)


def table_of(keys: np.ndarray) -> np.ndarray:
    """The table that gives each of `keys`, which must all differ, its position."""
    _, firsts, table = distinct(keys, len(keys))
    if len(firsts) != len(keys):
        raise ValueError("a key appears twice")
    return table
