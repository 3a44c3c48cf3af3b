"""Why a document got its score: the same total, split by words and phrases, and split by topics."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.labels import Label
from topicboost.model.level_features import LevelFeatures
from topicboost.text.documents import Documents
from topicboost.text.tally import Cells
from topicboost.text.tokens import Tokens

if TYPE_CHECKING:
    from topicboost.model.frozen import Model

OTHER_WORDS = "words outside the topics"
_FAINTEST = 0.08


class Evidence(NamedTuple):
    name: str  # a word or phrase as the text has it, or a topic's name
    weight: float  # positive for the label, negative against it
    topic: int | None = None


@dataclass(frozen=True)
class Explanation:
    """`baseline` plus the weights of `words` is `score`, and so is `baseline` plus those of `topics`."""

    text: str = field(repr=False)
    label: Label
    probability: float
    score: float  # the label's score; if `against` is given, its lead over that label
    baseline: float
    against: Label | None
    known: bool
    words: list[Evidence] = field(repr=False)  # words and phrases, the strongest for the label first
    topics: list[Evidence] = field(repr=False)
    spans: list[tuple[int, int, float]] = field(
        repr=False
    )  # each token's start and end in `text`, and weight

    def pieces(self, start: int = 0, end: int | None = None) -> Iterator[tuple[str, float]]:
        """`text[start:end]` in pieces, each with a strength from -1 to 1 to highlight it by."""
        end = len(self.text) if end is None else end
        strongest = max((abs(weight) for _, _, weight in self.spans), default=0) or 1
        for first, last, weight in self.spans:
            if start < last <= end and abs(weight) >= _FAINTEST * strongest:
                first = max(first, start)  # Tokens of unspaced scripts overlap.
                yield self.text[start:first], 0
                yield self.text[first:last], weight / strongest
                start = last
        yield self.text[start:end], 0

    def strongest(self, evidence: list[Evidence], n: int = 8) -> tuple[list[Evidence], list[Evidence]]:
        """Up to `n` items for the label and `n` against it, leaving out the negligible."""
        least = 0.02 * max((abs(item.weight) for item in evidence), default=0)
        named = [item for item in evidence if item.name != OTHER_WORDS]
        in_favour = [item for item in named[:n] if item.weight > least]
        return in_favour, [item for item in named[: -n - 1 : -1] if item.weight < -least]

    def to_json(self) -> dict[str, Any]:
        scalars = ("label", "probability", "score", "baseline", "against", "known")
        return {
            **{name: getattr(self, name) for name in scalars},
            "words": [{"name": item.name, "weight": item.weight} for item in self.words],
            "topics": [item._asdict() for item in self.topics],
        }

    def __str__(self) -> str:
        return "\n".join([self.headline(), *(f"{title}: {items}" for title, items in self.summary())])

    def headline(self) -> str:
        rival = "" if self.against is None else f", rather than {self.against}"
        return f"{self.label} ({self.probability:.1%}){rival}{'' if self.known else ': no known words'}"

    def summary(self) -> list[tuple[str, str]]:
        """Titled lists of the strongest evidence."""
        groups = (*self.strongest(self.words), *self.strongest(self.topics, 3))
        titles = ("Words for", "Words against", "Topics for", "Topics against")
        return [
            (title, "; ".join(f"{_shown(item)} {item.weight:+.2f}" for item in items))
            for title, items in zip(titles, groups, strict=True)
            if items
        ]

    def _repr_html_(self) -> str:
        marked = "".join(
            f'<span style="background:rgba({"30,130,230" if strength > 0 else "235,120,30"},'
            f'{0.1 + 0.5 * abs(strength):.2f})">{escape(piece)}</span>'
            if strength
            else escape(piece)
            for piece, strength in self.pieces()
        )
        lists = "".join(f"<br><b>{title}:</b> {escape(items)}" for title, items in self.summary())
        # tex2jax_ignore stops a notebook from typesetting what stands between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.headline())}</b>{lists}</p>'
            f'<p style="white-space:pre-wrap">{marked}</p></div>'
        )


def _shown(item: Evidence) -> str:
    return item.name if item.topic is None else f"#{item.topic} {item.name}"


def weigh_evidence(
    model: "Model", document: Documents, label: Label | None, against: Label | None
) -> Explanation:
    tokens = model.tokenizer.tokenize_batch(document)
    scores, known = model.score_tokens(tokens)
    target = int(scores.argmax()) if label is None else _number(model, label)
    direction = np.zeros(scores.shape[1])
    direction[target] = 1
    if against is not None:
        direction[_number(model, against)] -= 1
    text, spans = document[0], _spans(model, document)
    words: list[Evidence] = []
    topics: list[Evidence] = []
    baseline, by_token = float(model.labels.prior_scores @ direction), np.zeros(len(spans))
    if known[0]:
        cells, _ = model.features.cells(tokens)
        effects = model.weights.rows(cells.columns) @ direction * cells.values
        terms, unplaced, by_topic = _terms(model, tokens, cells, effects)
        baseline = float(model.bias @ direction + unplaced)
        by_token = _by_token(tokens, terms)
        starts, ends = spans.T.tolist()
        words = [
            Evidence(" ".join(text[starts[position] : ends[position + size - 1]].split()), weight)
            for position, size, weight in zip(*(column.tolist() for column in terms), strict=True)
        ]
        topics = _by_topic(model, tokens, by_token, by_topic)
    return Explanation(
        text,
        model.labels.names[target],
        float(model.labels.probabilities(scores)[0, target]),
        float(scores[0] @ direction),
        baseline,
        against,
        bool(known[0]),
        sorted(words, key=lambda item: -item.weight),
        sorted(topics, key=lambda item: -item.weight),
        list(zip(spans[:, 0].tolist(), spans[:, 1].tolist(), by_token.tolist(), strict=True)),
    )


def _number(model: "Model", label: Label) -> int:
    if label not in model.labels.names:
        raise SettingError(f"The model has no label {label!r}. It has {model.labels.names[:20]}.")
    return model.labels.names.index(label)


def _spans(model: "Model", document: Documents) -> np.ndarray:
    parts = [part for part in document.parts if part] or [""]
    starts = np.cumsum([0, *(len(part) + 1 for part in parts)])
    return np.concatenate(
        [model.tokenizer.spans(part) + start for part, start in zip(parts, starts, strict=False)]
    )


class _Terms(NamedTuple):
    positions: np.ndarray  # of the first token
    sizes: np.ndarray  # 1 for a word, 2 for a pair
    weights: np.ndarray


def _terms(
    model: "Model", tokens: Tokens, cells: Cells, effects: np.ndarray
) -> tuple[_Terms, float, np.ndarray | None]:
    """The effects by word and pair; what belongs to no word; and by topic, if topics are the features."""
    features = model.features
    if isinstance(features, LevelFeatures):
        words, by_topic, weights = features.word_counts(tokens), None, effects[:-1]
        if features.space is not None and model.topic_model is not None:
            # Each topic hands its effect to its words, in proportion to how much of it each one makes up.
            held = (
                model.topic_model.responsibilities(words.columns, cells.values[:-1]) * words.values[:, None]
            )
            by_topic, weights = weights, (held / held.sum(axis=0)) @ weights
        return _Terms(words.positions, np.ones_like(words.positions), weights), effects[-1], by_topic
    is_pair = (cells.columns >= features.n_words) & (cells.columns < features.n_words + features.n_pairs)
    terms, numbers = np.unique(2 * cells.positions.astype(np.int64) + is_pair, return_inverse=True)
    return _Terms(terms // 2, terms % 2 + 1, np.bincount(numbers, effects)), 0.0, None


def _by_token(tokens: Tokens, terms: _Terms) -> np.ndarray:
    """Each term's weight, spread evenly over the tokens of all its occurrences."""
    by_token = np.zeros(len(tokens.ids) + 1)
    for size, keys in ((1, tokens.ids), (2, tokens.pairs())):
        _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
        own = terms.sizes == size
        each = (np.bincount(numbers[terms.positions[own]], terms.weights[own], len(counts)) / counts)[numbers]
        for offset in range(size):
            by_token[offset : offset + len(each)] += each / size
    return by_token[:-1]


def _by_topic(
    model: "Model", tokens: Tokens, by_token: np.ndarray, weights: np.ndarray | None
) -> list[Evidence]:
    """The tokens' weights by the topics that the tokens have in this document, unless `weights` has them."""
    topics, others = model.topic_model, by_token.sum()
    if topics is None:
        return [Evidence(OTHER_WORDS, float(others))]
    if weights is None:
        columns = topics.counter.columns(tokens)
        words, numbers = np.unique(columns[columns >= 0], return_inverse=True)
        by_word = np.bincount(numbers, by_token[columns >= 0], len(words))
        weights = by_word @ topics.responsibilities(words, topics.mixes(tokens)[0])
    named = [
        Evidence(topic.name, weight, topic.number)
        for topic, weight in zip(topics.listing, weights.tolist(), strict=True)
    ]
    return [*named, Evidence(OTHER_WORDS, float(others - weights.sum()))]
