"""Where in its document each token stands, for the multi-level naive Bayes of LDABoost (§3.2).

A document has five zones, and each zone four quarters. These twenty slots are the finest that a level can be.
"""

import numpy as np

from topicboost.text.tokens import FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START, SUMMARY_END, TITLE_END, Tokens

ZONES = ("title", "abstract and keywords", "first paragraph", "middle", "last paragraph")
QUARTERS = 4
SLOTS = len(ZONES) * QUARTERS
_PARAGRAPH_TOKENS = 30  # stands in for a paragraph in text that has none


def slots(tokens: Tokens) -> np.ndarray:
    """Each token's slot."""
    lengths, marks = np.diff(tokens.bounds), tokens.marks
    body = marks[:, SUMMARY_END]
    reach = np.minimum(_PARAGRAPH_TOKENS, (lengths - body + 2) // 3)
    plain = marks[:, FIRST_PARAGRAPH_END] == 0
    first_end = np.where(plain, body + reach, marks[:, FIRST_PARAGRAPH_END])
    last_start = np.where(plain, lengths - reach, marks[:, LAST_PARAGRAPH_START]).clip(min=first_end)
    edges = np.column_stack([0 * body, marks[:, TITLE_END], body, first_end, last_start, lengths])
    zone_lengths = np.diff(edges)[:, :, None]
    quarter_edges = (zone_lengths * np.arange(QUARTERS + 1) + QUARTERS - 1) // QUARTERS  # rounded up
    each_documents_slots = np.tile(np.arange(SLOTS, dtype=np.int8), len(lengths))
    return np.repeat(each_documents_slots, np.diff(quarter_edges).ravel())
