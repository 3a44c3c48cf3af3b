"""A tokenised corpus in parts, and the dealing of its documents into shards of even size and mix."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost import limits
from topicboost.corpus.copies import group_fingerprints
from topicboost.corpus.label_rows import Row, classes_of
from topicboost.corpus.part import EXAMPLE, Part, TextEncoder, label_matrix
from topicboost.errors import DataError
from topicboost.model.labels import Labels
from topicboost.parallel.shards import Shards, each
from topicboost.tables import NO_LABELS
from topicboost.text.documents import Fields, Label, as_documents
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import FINGERPRINTS

# The most that one learner sees.
SHARD_TOKENS, SHARD_DOCUMENTS = 16_000_000, 150_000
_FEWEST_SHARD_DOCUMENTS = 1_000  # however long they are, or no learner would see enough of them


@dataclass(frozen=True)
class Corpus:
    """Tokenised documents with their labels. `corpus_of` and `read_corpus` make one."""

    parts: Shards[Part]
    tokenizer: Tokenizer
    label_counts: dict[Label, int]  # in the order of the classes
    sizes: np.ndarray  # [[documents, tokens] unlabelled, [documents, tokens] labelled]
    multilabel: bool
    fields: Fields = ()
    about: dict[str, Any] = field(default_factory=dict)  # for the model to keep
    has_text: bool = False  # whether `Part.texts` is filled
    encoder: Any = None  # what filled `Part.vectors`
    n_examples: int = 0
    cache: dict[Any, Any] = field(default_factory=dict)  # for what does not depend on labels; copies share it

    @classmethod
    def of(cls, parts: Shards[Part], tokenizer: Tokenizer, classes: Sequence[Label]) -> "Corpus":
        """The corpus of finished parts, whose label columns are `classes`."""
        return cls(parts, tokenizer, {}, np.zeros((2, 2)), False).recounted(parts, classes)

    @property
    def n_labelled(self) -> int:
        """How many documents have labels, without the examples."""
        return int(self.sizes[1, 0])

    @property
    def n_unlabelled(self) -> int:
        """How many documents have none."""
        return int(self.sizes[0, 0])

    def relabelled(self, rows: Sequence[Row], weights: Any = 1) -> "Corpus":
        """The same documents with new labels: a tuple of them, or None, for each row of the input.

        Tokens, texts, vectors and `cache` are kept. Examples are dropped.
        """
        classes = classes_of(rows)
        has_label = np.array([row is not None for row in rows], bool)
        weights = (has_label * weights).astype(np.float32)
        parts = self.parts.map(_relabel, self.parts.share((label_matrix(rows, classes), weights)))
        return replace(self, n_examples=0, multilabel=False).recounted(parts, classes)

    def recounted(self, parts: Shards[Part], classes: Sequence[Label]) -> "Corpus":
        """This corpus with other parts, whose label columns are `classes`."""
        sizes, counts, multilabel = zip(*parts.map(_count).fetch(), strict=True)
        return replace(
            self,
            parts=parts,
            label_counts=dict(zip(classes, np.sum(counts, axis=0).tolist(), strict=True)),
            sizes=np.sum(sizes, axis=0),
            multilabel=self.multilabel or any(multilabel),
        )

    def with_examples(self, texts: Any, labels: Sequence[Row], weight: Any = 1) -> "Corpus":
        """This corpus and further labelled texts, such as the names of categories, with a weight or one each.

        Examples have the row `EXAMPLE`, go to every shard, and count in neither `sizes` nor `label_counts`.
        A label that only examples have becomes a class with a count of 0.
        """
        documents = as_documents(texts)
        classes = classes_of([tuple(self.label_counts), *labels])
        examples = Part.of(self.tokenizer.tokenize(documents), documents).labelled(labels, classes, weight)
        examples = examples._replace(rows=np.full(len(documents), EXAMPLE))
        if self.encoder is not None:
            examples = examples.encoded(self.encoder)
        column_of = {label: column for column, label in enumerate(classes)}
        parts = self.parts.map(Part.renumbered, [column_of[name] for name in self.label_counts], len(classes))
        additions = each([*[None] * (len(parts) - 1), examples])
        return replace(
            self,
            parts=parts.map(_append, additions),
            label_counts={label: self.label_counts.get(label, 0) for label in classes},
            n_examples=self.n_examples + len(documents),
        )

    def sample_texts(self, n: int = 200) -> list[str]:
        """About `n` of the kept texts, the same ones whatever their order or labels."""
        self._require_text()
        sampled = (pair for pairs in self.parts.map(_sample_texts, n).fetch() for pair in pairs)
        return [text for _, text in sorted(set(sampled))[:n]]

    def encoded(self, encoder: TextEncoder) -> "Corpus":
        """This corpus with each document's vector from `encoder` in `Part.vectors`."""
        if encoder is self.encoder:
            return self
        self._require_text()
        return replace(self, parts=self.parts.map(Part.encoded, self.parts.share(encoder)), encoder=encoder)

    def _require_text(self) -> None:
        if not self.has_text:
            raise ValueError("The corpus was made without keep_text=True.")

    def labels(self) -> Labels:
        """The classes, once it is plain that a classifier can learn them."""
        names = list(self.label_counts)
        if len(names) < 2:
            found = f"only the label {names[0]!r}" if names else "no labels"
            advice = "" if names else f" {NO_LABELS}"
            raise DataError(
                f"A classifier needs at least two different labels, but the data has {found}.{advice}"
            )
        limits.check_labels(len(names))
        if not self.sizes[1, 1] and not self.n_examples:
            raise DataError("The labelled texts hold no words: they are empty, or only spaces and markup.")
        counts = np.array(list(self.label_counts.values()))
        only_in_examples = (counts == 0) & (self.n_examples > 0)  # Each counts as one document.
        shares = (counts + only_in_examples) / (self.n_labelled + only_in_examples.sum())
        return Labels(
            names, shares.clip(max=1), thresholds=np.full(len(names), 0.5) if self.multilabel else None
        )

    def room_for_unlabelled(self) -> float:
        """The share of the unlabelled documents that fits in half a shard, beside the labelled ones."""
        room = np.array([SHARD_DOCUMENTS, SHARD_TOKENS])
        spare = np.minimum(room - self.sizes[1], room // 2) - 1
        shares = spare / self.sizes[0].clip(min=1)
        return float(shares.min().clip(0, 1)) if self.n_unlabelled else 0.0

    def deal(self, unlabelled_share: float) -> Shards[Part]:
        """Shards that are each a random sample of the labelled documents and of a share of the others.

        A text's fingerprint decides where it goes. So a file sorted by label gives even shards all the
        same, copies of a text stay together, and nothing depends on the number of threads or workers.
        """
        documents, tokens = self.sizes[1] + unlabelled_share * self.sizes[0]
        for_tokens = min(ceil(tokens / SHARD_TOKENS), int(documents) // _FEWEST_SHARD_DOCUMENTS)
        count = max(1, ceil(documents / SHARD_DOCUMENTS), for_tokens)
        return self.parts.regroup(count, _dealt, Part.join, count, unlabelled_share)

    def split(self) -> tuple["Corpus", "Corpus"]:
        """The corpus without a random fifth of its labelled documents, and that fifth."""
        kept, held = (replace(self, parts=self.parts.map(_side, side)) for side in (False, True))
        return kept, held


def held_out_fifth(part: Part) -> np.ndarray:
    """The mask of the labelled documents that `Corpus.split` holds out. Copies stay together."""
    lots = group_fingerprints(part) >> 12  # The lowest bits choose the shard.
    return (part.weights > 0) & (part.rows != EXAMPLE) & (lots % 5 == 0)


def _side(part: Part, held: bool) -> Part:
    return part.take(held_out_fifth(part) == held)


def _count(part: Part) -> tuple[np.ndarray, np.ndarray, bool]:
    """The part's sizes as in `Corpus`, each class's documents, and whether it is multi-label."""
    part = part.take(part.rows != EXAMPLE)
    labelled = part.weights > 0
    documents = np.bincount(labelled, minlength=2)
    tokens = np.bincount(labelled, np.diff(part.tokens.bounds), minlength=2).astype(np.int64)
    counts = np.bincount(part.labels.indices, minlength=part.labels.shape[1])
    multilabel = (np.diff(part.labels.indptr)[labelled] != 1).any()
    return np.column_stack([documents, tokens]), counts, bool(multilabel)


def _relabel(part: Part, labelling: tuple[csr_array, np.ndarray]) -> Part:
    labels, weights = labelling
    part = part.take(part.rows != EXAMPLE)
    return part._replace(labels=labels[part.rows], weights=weights[part.rows])


def _append(part: Part, more: Part | None) -> Part:
    return part if more is None else Part.join([part, more])


def _sample_texts(part: Part, n: int) -> list[tuple[int, str]]:
    fingerprints, firsts = np.unique(part.fingerprints, return_index=True)
    return list(zip(fingerprints[:n].tolist(), part.texts[firsts[:n]], strict=True))


def _dealt(part: Part, shard: int, count: int, unlabelled_share: float) -> Part:
    wanted = (part.weights > 0) | (part.fingerprints < unlabelled_share * FINGERPRINTS)
    return part.take((wanted & (part.fingerprints % count == shard)) | (part.rows == EXAMPLE))
