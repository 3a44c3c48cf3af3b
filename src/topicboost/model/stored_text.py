"""The tokenizer as a file keeps it."""

import numpy as np

from topicboost.errors import ModelFileError
from topicboost.model.stored import Stored, typed
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import VERSION, Tokenizer

_LARGEST_COUNT = 1e15


def pack_tokenizer(tokenizer: Tokenizer) -> Stored:
    """The tokenizer's version and lexicon."""
    counts = tokenizer.lexicon.counts
    arrays = {"lexicon_counts": np.array(list(counts.values()), np.float32)}
    return Stored(arrays, {"tokenizer": {"version": VERSION, "lexicon": " ".join(counts)}})


def unpack_tokenizer(stored: Stored) -> Tokenizer:
    """The inverse of `pack_tokenizer`."""
    facts = stored.facts["tokenizer"]
    if facts["version"] != VERSION:
        raise ModelFileError("The model was made with a tokenizer that this topicboost lacks. Upgrade it.")
    words = typed(facts["lexicon"], str).split()
    counts = stored.array("lexicon_counts", np.float32, len(words), least=1, most=_LARGEST_COUNT)
    return Tokenizer(Lexicon.checked(dict(zip(words, counts.astype(np.int64).tolist(), strict=True))))
