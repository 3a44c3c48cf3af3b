"""Why a document got its score: the same total, split by words and phrases, and split by topics."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from topicboost.text.documents import Label

OTHER_WORDS = "words outside the topics"
TOPICS_REGROUP = "The topics only regroup the words' evidence; they are not used in the decision."
_FAINTEST = 0.08  # of the strongest token's weight. A fainter highlight could not be seen.
_NEGLIGIBLE = 0.02  # of the strongest item's weight
_SHOWN_TOPICS = 3


class Evidence(NamedTuple):
    """One part of a score.

    Attributes
    ----------
    name : str
        A word or phrase as the text has it, or a topic's name.
    weight : float
        Positive for the label, and negative against it.
    topic : int or None
        The topic's number, for a topic.

    Examples
    --------
    >>> Evidence("refund", 0.8).weight
    0.8
    """

    name: str
    weight: float
    topic: int | None = None


@dataclass(frozen=True)
class Explanation:
    """Why a text gets a label. It prints as a summary, and a notebook shows the text highlighted.

    `baseline` plus the weights of `words` is `score`, and so is `baseline` plus the weights of `topics`.

    Attributes
    ----------
    text : str
        The text, with a line break after each field.
    label : label
        The label that is explained.
    probability : float
        That label's probability.
    score : float
        The label's score or, if `against` is given, its lead over that label.
    baseline : float
        The part of the score that any text gets.
    against : label or None
        The label that it is compared with. None stands for the average label.
    known : bool
        False if the text has no known word, and so no evidence.
    words, topics : list of Evidence
        The words and phrases, and the topics, with the strongest for the label first.
    spans : list of (int, int, float)
        Each token's start and end in `text`, and its weight.
    topics_used : bool
        Whether topics are used in the decision. If not, `topics` only regroups the words' evidence.

    Examples
    --------
    >>> from topicboost import TopicBoostClassifier, read
    >>> tickets = read("examples/tickets.csv")
    >>> why = TopicBoostClassifier().fit(tickets.texts, tickets.labels).explain("Send me the invoice")
    >>> why.label, why.words[0].name
    ('billing', 'invoice')
    >>> abs(why.baseline + sum(word.weight for word in why.words) - why.score) < 1e-3
    True
    """

    text: str = field(repr=False)
    label: Label
    probability: float
    score: float
    baseline: float
    against: Label | None
    known: bool
    words: list[Evidence] = field(repr=False)
    topics: list[Evidence] = field(repr=False)
    spans: list[tuple[int, int, float]] = field(repr=False)
    topics_used: bool = field(default=False, repr=False)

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
        least = _NEGLIGIBLE * max((abs(item.weight) for item in evidence), default=0)
        named = [item for item in evidence if item.name != OTHER_WORDS]
        in_favour = [item for item in named[:n] if item.weight > least]
        return in_favour, [item for item in named[: -n - 1 : -1] if item.weight < -least]

    def to_json(self) -> dict[str, Any]:
        """All of the evidence, as plain dicts and lists."""
        scalars = ("label", "probability", "score", "baseline", "against", "known", "topics_used")
        return {
            **{name: getattr(self, name) for name in scalars},
            "words": [{"name": item.name, "weight": item.weight} for item in self.words],
            "topics": [item._asdict() for item in self.topics],
        }

    def __str__(self) -> str:
        lists = [f"{title}: {items}" for title, items in self._summary()]
        return "\n".join([self._headline(), *lists, *self._notes()])

    def _headline(self) -> str:
        rival = "" if self.against is None else f", rather than {self.against}"
        return f"{self.label} ({self.probability:.1%}){rival}{'' if self.known else ': no known words'}"

    def _summary(self) -> list[tuple[str, str]]:
        """Titled lists of the strongest evidence."""
        groups = (*self.strongest(self.words), *self.strongest(self.topics, _SHOWN_TOPICS))
        titles = ("Words for", "Words against", "Topics for", "Topics against")
        return [
            (title, "; ".join(f"{_shown(item)} {item.weight:+.2f}" for item in items))
            for title, items in zip(titles, groups, strict=True)
            if items
        ]

    def _notes(self) -> list[str]:
        shows_topics = any(self.strongest(self.topics))
        return [TOPICS_REGROUP] if shows_topics and not self.topics_used else []

    def _repr_html_(self) -> str:
        marked = "".join(_highlighted(piece, strength) for piece, strength in self.pieces())
        lists = "".join(f"<br><b>{title}:</b> {escape(items)}" for title, items in self._summary())
        lists += "".join(f"<br>{escape(note)}" for note in self._notes())
        # tex2jax_ignore stops a notebook from typesetting what stands between two dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self._headline())}</b>{lists}</p>'
            f'<p style="white-space:pre-wrap">{marked}</p></div>'
        )


def _highlighted(piece: str, strength: float) -> str:
    if not strength:
        return escape(piece)
    colour = "30,130,230" if strength > 0 else "235,120,30"
    return f'<span style="background:rgba({colour},{0.1 + 0.5 * abs(strength):.2f})">{escape(piece)}</span>'


def _shown(item: Evidence) -> str:
    return item.name if item.topic is None else f"#{item.topic} {item.name}"
