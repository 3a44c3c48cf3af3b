"""From parts as they were read to a corpus: one list of classes, one label a text, and one tokenizer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from topicboost import limits
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.corrections import apply_corrections
from topicboost.corpus.label_rows import Row
from topicboost.corpus.part import Part
from topicboost.errors import DataError
from topicboost.parallel.shards import Shards, each
from topicboost.text.documents import Documents, Label
from topicboost.text.identifiers import common_identifiers, count_identifiers, count_masks
from topicboost.text.lexicon import Lexicon, SampledRuns, merge_samples, sample_runs
from topicboost.text.tokenizer import Tokenizer, cut_runs
from topicboost.text.tokens import Tokens

# The most that is tokenised at a time.
PART_CHARACTERS, PART_DOCUMENTS = 32_000_000, 50_000
_NOTABLE_MASKED_SHARE = 0.3  # of the tokens; past it, the text column may be the wrong one


class PartSummary(NamedTuple):
    """What the driver needs to know of a part."""

    n_documents: int
    label_counts: dict[Any, int]  # in the order of the part's label columns


def read_part(
    documents: Documents, labels: Sequence[Row], weights: Any = 1, keep_text: bool = False
) -> tuple[Part, PartSummary]:
    """A part for `build_corpus`, from documents that each have a sequence of labels, or None."""
    counts = Counter(label for row in labels for label in row or ())
    limits.check_labels(len(counts))
    part = Part.of(cut_runs(documents), documents if keep_text else None)
    return part.labelled(labels, list(counts), weights), PartSummary(len(documents), counts)


def build_corpus(
    parts: Shards[Part],
    inputs: Sequence[Sequence[PartSummary]],
    spelling: Callable[[Any], Label] = lambda label: label,
) -> tuple[Corpus, list[str]]:
    """The corpus of parts from `read_part`, and sentences on what it leaves out.

    `inputs` holds the summaries of each input's parts, in order. Each label takes its `spelling`.
    """
    summaries = [summary for own in inputs for summary in own]
    lengths = [summary.n_documents for summary in summaries]
    if not sum(lengths):
        raise DataError("There are no documents.")
    classes = sorted({spelling(label) for summary in summaries for label in summary.label_counts})
    column_of = {label: column for column, label in enumerate(classes)}
    columns = [[column_of[spelling(label)] for label in summary.label_counts] for summary in summaries]
    first_rows = np.cumsum([0, *lengths[:-1]]).tolist()
    parts = parts.map(_placed, each(columns), len(classes), each(first_rows))

    notes: list[str] = []
    if len(inputs) > 1:
        input_of_part = [number for number, own in enumerate(inputs) for _ in own]
        parts, classes, notes = apply_corrections(parts, input_of_part, classes)
    parts, tokenizer = _tokenised(parts)
    corpus = Corpus.of(parts, tokenizer, classes)
    if not corpus.sizes[:, 1].sum():
        raise DataError("The texts hold no words: they are empty, or only spaces and markup.")
    if sum(parts.map(_n_masks).fetch()) > _NOTABLE_MASKED_SHARE * corpus.sizes[:, 1].sum():
        notes.append(
            "Much of the text is numbers, codes or addresses that only one or two documents hold. "
            "A model does not learn those, so that it cannot give them away."
        )
    return corpus, notes


def _tokenised(parts: Shards[Part]) -> tuple[Shards[Part], Tokenizer]:
    """The tokenizer that all parts teach, and the parts with exactly the tokens that it gives their texts."""
    sample = parts.map(_sample_runs).fold(merge_samples)
    tokenizer = Tokenizer(sample.map(Lexicon.learn).only())
    tokens = parts.map(_segmented, parts.share(tokenizer))
    identifiers = tokens.map(count_identifiers).combine(common_identifiers).only()
    tokenizer = replace(tokenizer, identifiers=identifiers)
    return parts.map(_with_tokens, tokens, parts.share(tokenizer)), tokenizer


def _placed(part: Part, columns: list[int], n_classes: int, first_row: int) -> Part:
    return part.renumbered(columns, n_classes)._replace(rows=part.rows + first_row)


def _n_masks(part: Part) -> int:
    return count_masks(part.tokens)


def _sample_runs(part: Part) -> list[SampledRuns]:
    return sample_runs(part.tokens)


def _segmented(part: Part, tokenizer: Tokenizer) -> Tokens:
    return tokenizer.segment(part.tokens)


def _with_tokens(part: Part, tokens: Tokens, tokenizer: Tokenizer) -> Part:
    tokens = tokenizer.mask(tokens).pruned()
    return part._replace(tokens=tokens, fingerprints=tokens.fingerprints())
