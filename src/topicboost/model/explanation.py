"""Why a document got its score: the same total, split by words and phrases, and split by topics."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from topicboost.text.documents import Label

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
