"""A tokenised corpus in parts, and the dealing of its documents into shards of even size and mix."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from topicboost import limits
from topicboost.errors import DataError
from topicboost.model.labels import Labels
from topicboost.model.scorer import Inputs
from topicboost.parallel.shards import Shards, each
from topicboost.text.documents import Documents, Fields, Label
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import FINGERPRINTS, Tokens

# The most that is tokenised at a time, and the most that one learner sees.
PART_CHARACTERS, PART_DOCUMENTS = 32_000_000, 50_000
SHARD_TOKENS, SHARD_DOCUMENTS = 16_000_000, 150_000


class Part(NamedTuple):
    tokens: Tokens
    labels: csr_array  # (documents, classes)
    weights: np.ndarray  # float32; 0 for an unlabelled document
    fingerprints: np.ndarray
    rows: np.ndarray  # each document's place in the input
    vectors: np.ndarray  # (documents, dimensions) from an encoder; no columns without one

    @property
    def inputs(self) -> Inputs:
        """The documents as a model's scorers read them."""
        return Inputs(self.tokens, self.vectors)

    def take(self, wanted: np.ndarray) -> "Part":
        """The documents of a mask."""
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted)
        return Part(self.tokens.take(kept), *(column[kept] for column in self[1:]))

    def sample(self, n_tokens: int) -> "Part":
        """Random documents of about `n_tokens` at most, and the longest, so that there is some word."""
        stride = len(self.tokens.ids) // n_tokens + 1
        ranks = np.argsort(np.argsort(self.fingerprints, kind="stable"))
        longest = np.arange(len(ranks)) == np.diff(self.tokens.bounds).argmax()
        return self.take((ranks % stride == 0) | longest)

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        tokens, labels, *columns = zip(*parts, strict=True)
        return cls(Tokens.join(tokens), vstack(labels, format="csr"), *map(np.concatenate, columns))


class Summary(NamedTuple):
    """What the driver needs to know of a part."""

    sizes: np.ndarray  # [[documents, tokens] unlabelled, [documents, tokens] labelled]
    label_counts: dict[Any, int]  # in the order of the part's label columns
    multilabel: bool
    lexicon: dict[str, int]


def make_part(
    documents: Documents, labels: Sequence[Sequence[Any] | None], weights: np.ndarray | None = None
) -> tuple[Part, Summary]:
    """Tokenise documents that each have a sequence of labels, or None."""
    tokenizer = Tokenizer.learn(documents)
    tokens = tokenizer.tokenize(documents)
    given = list(chain.from_iterable(filter(None, labels)))
    counts = Counter(given)
    columns = {label: column for column, label in enumerate(counts)}
    bounds = np.cumsum([0, *(len(row or ()) for row in labels)])
    cells = (np.ones(len(given), np.float32), np.array([columns[label] for label in given], np.int32), bounds)
    labelled = np.array([row is not None for row in labels], bool)
    weights = (labelled * (1 if weights is None else weights)).astype(np.float32)
    part = Part(
        tokens,
        csr_array(cells, (len(labels), len(counts))),
        weights,
        tokens.fingerprints(),
        np.arange(len(labels)),
        np.empty((len(labels), 0), np.float32),
    )
    sizes = np.column_stack([np.bincount(labelled, size, 2) for size in (None, np.diff(tokens.bounds))])
    return part, Summary(sizes, counts, bool((np.diff(bounds) > 1).any()), tokenizer.lexicon.counts)


@dataclass(frozen=True)
class Corpus:
    parts: Shards[Part]
    tokenizer: Tokenizer
    label_counts: dict[Label, int]  # in the order of the classes
    sizes: np.ndarray  # as in `Summary`
    multilabel: bool
    fields: Fields = ()
    about: dict[str, Any] = field(default_factory=dict)  # for the model to keep

    @classmethod
    def assemble(
        cls,
        parts: Shards[Part],
        summaries: Sequence[Summary],
        spelling: Callable[[Any], Label] = lambda label: label,
    ) -> "Corpus":
        """Bring the parts to one list of classes, in which each label has its `spelling`."""
        counts: Counter[Any] = Counter()
        lexicon: Counter[str] = Counter()
        for summary in summaries:
            lexicon.update(summary.lexicon)
            for label, count in summary.label_counts.items():
                counts[spelling(label)] += count
        sizes = sum((summary.sizes for summary in summaries), np.zeros((2, 2))).astype(np.int64)
        if not sizes[:, 0].sum():
            raise DataError("There are no documents.")
        if not sizes[:, 1].sum():
            raise DataError(
                "The texts hold no words: only spaces and punctuation, which the tokenizer drops."
            )
        columns = {label: column for column, label in enumerate(sorted(counts))}
        renumberings = [[columns[spelling(label)] for label in summary.label_counts] for summary in summaries]
        starts = np.cumsum([0, *(int(summary.sizes[:, 0].sum()) for summary in summaries[:-1])]).tolist()
        return cls(
            parts.map(_renumber, each(renumberings), len(columns), each(starts)),
            Tokenizer(Lexicon(lexicon)),
            {label: counts[label] for label in columns},
            sizes,
            any(summary.multilabel for summary in summaries),
        )

    @property
    def n_labelled(self) -> int:
        return int(self.sizes[1, 0])

    @property
    def n_unlabelled(self) -> int:
        return int(self.sizes[0, 0])

    def labels(self) -> Labels:
        """The classes, once it is plain that a classifier can learn them."""
        names = list(self.label_counts)
        if len(names) < 2:
            found = f"only the label {names[0]!r}" if names else "no labels"
            raise DataError(f"A classifier needs at least two different labels, but the data has {found}.")
        limits.check_labels(len(names))
        if not self.sizes[1, 1]:
            raise DataError(
                "The labelled texts hold no words: only spaces and punctuation, which the tokenizer drops."
            )
        shares = np.array(list(self.label_counts.values())) / self.n_labelled
        return Labels(
            names, shares.clip(max=1), thresholds=np.full(len(names), 0.5) if self.multilabel else None
        )

    def room_for_unlabelled(self) -> float:
        """The share of the unlabelled documents that fits in half a shard, beside the labelled ones."""
        room = np.array([SHARD_DOCUMENTS, SHARD_TOKENS])
        spare = np.minimum(room - self.sizes[1], room // 2) - 1
        return float((spare / self.sizes[0].clip(min=1)).min().clip(0, 1)) if self.n_unlabelled else 0.0

    def deal(self, unlabelled_share: float) -> Shards[Part]:
        """Shards that are each a random sample of the labelled documents and of a share of the others.

        A text's fingerprint decides where it goes. So a file sorted by label gives even shards all the
        same, copies of a text stay together, and nothing depends on the number of threads or workers.
        """
        documents, tokens = self.sizes[1] + unlabelled_share * self.sizes[0]
        count = max(
            1, ceil(documents / SHARD_DOCUMENTS), min(ceil(tokens / SHARD_TOKENS), int(documents) // 1000)
        )
        return self.parts.regroup(count, _dealt, Part.join, count, unlabelled_share)

    def split(self) -> tuple["Corpus", "Corpus"]:
        """The corpus without a random fifth of its labelled documents, and that fifth."""
        kept, held = (replace(self, parts=self.parts.map(_side, side)) for side in (False, True))
        return kept, held


def held_out_fifth(part: Part) -> np.ndarray:
    return (part.weights > 0) & (part.fingerprints // 4096 % 5 == 0)


def _side(part: Part, held: bool) -> Part:
    return part.take(held_out_fifth(part) == held)


def _renumber(part: Part, columns: list[int], n_classes: int, start: int) -> Part:
    cells = (
        part.labels.data.copy(),
        np.array(columns, np.int32)[part.labels.indices],
        part.labels.indptr.copy(),
    )
    labels = csr_array(cells, (len(part.rows), n_classes))
    labels.sum_duplicates()  # Two spellings of one label, in one row.
    labels.data[:] = 1
    return part._replace(labels=labels, rows=part.rows + start)


def _dealt(part: Part, shard: int, count: int, unlabelled_share: float) -> Part:
    wanted = (part.weights > 0) | (part.fingerprints < unlabelled_share * FINGERPRINTS)
    return part.take(wanted & (part.fingerprints % count == shard))
