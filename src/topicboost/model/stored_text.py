"""The tokenizer as a file keeps it."""

import numpy as np

from topicboost.errors import ModelFileError
from topicboost.model.stored import Stored, typed
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.versions import VERSIONS

_LARGEST_COUNT = 1e15


def pack_tokenizer(tokenizer: Tokenizer) -> Stored:
    """The tokenizer's version, lexicon and the identifiers that it does not mask."""
    counts = tokenizer.lexicon.counts
    arrays = {"lexicon_counts": np.array(list(counts.values()), np.float32)}
    if tokenizer.identifiers is not None:
        arrays["identifier_keys"] = tokenizer.identifiers
    return Stored(arrays, {"tokenizer": {"version": tokenizer.version, "lexicon": " ".join(counts)}})


def unpack_tokenizer(stored: Stored) -> Tokenizer:
    """The inverse of `pack_tokenizer`."""
    facts = stored.facts["tokenizer"]
    if typed(facts["version"], int) not in VERSIONS:
        raise ModelFileError("The model was made with a tokenizer that this topicboost lacks. Upgrade it.")
    words = typed(facts["lexicon"], str).split()
    counts = stored.array("lexicon_counts", np.float32, len(words), least=1, most=_LARGEST_COUNT)
    lexicon = Lexicon.checked(dict(zip(words, counts.astype(np.int64).tolist(), strict=True)))
    identifiers = (
        stored.array("identifier_keys", np.uint64, None) if "identifier_keys" in stored.arrays else None
    )
    return Tokenizer(lexicon, facts["version"], identifiers)
