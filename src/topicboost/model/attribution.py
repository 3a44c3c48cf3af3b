"""Split a document's score among its words and phrases, and among its topics."""

import numpy as np

from topicboost.errors import SettingError
from topicboost.frames import ResultList
from topicboost.model.explanation import OTHER_WORDS, Evidence, Explanation
from topicboost.model.level_scorer import LevelScorer
from topicboost.model.parts import ModelParts, inputs_of, score_inputs, scorer_of
from topicboost.model.scorer import Attribution, Inputs
from topicboost.text.documents import Documents, Label
from topicboost.text.tokens import Tokens


def explain_document(
    model: ModelParts, document: Documents, label: Label | None, against: Label | None
) -> Explanation:
    """The evidence for `label` (by default the likeliest) as against the average label, or `against`."""
    inputs = inputs_of(model, document)
    tokens = inputs.tokens
    scores, known = score_inputs(model, inputs)
    probabilities = model.labels.probabilities(scores)[0]
    target = int(probabilities.argmax()) if label is None else _number(model, label)
    direction = np.zeros(scores.shape[1])
    direction[target] = 1
    if against is not None:
        direction[_number(model, against)] -= 1
    text, spans = document[0], _spans(model, document)
    words: list[Evidence] = []
    topics: list[Evidence] = []
    baseline, by_token = float(model.labels.prior_scores @ direction), np.zeros(len(spans))
    if known[0]:
        damped = direction * (model.guessed.factors(tokens)[0] if model.guessed else 1)
        attributions = [scorer.attribute(text, spans, tokens, damped) for scorer in model.scorers]
        terms = _merged(tokens, attributions)
        baseline = float(model.bias @ damped + terms.baseline)
        by_token = _by_token(tokens, terms)
        words = _by_term(text, spans, terms)
        topics = _by_topic(model, inputs, by_token, terms.by_topic)
    return Explanation(
        text=text,
        label=model.labels.names[target],
        probability=float(probabilities[target]),
        score=float(scores[0] @ direction),
        baseline=baseline,
        against=against,
        known=bool(known[0]),
        words=ResultList(sorted(words, key=lambda item: -item.weight)),
        topics=ResultList(sorted(topics, key=lambda item: -item.weight)),
        spans=list(zip(spans[:, 0].tolist(), spans[:, 1].tolist(), by_token.tolist(), strict=True)),
        topics_used=uses_topics(model),
    )


def uses_topics(model: ModelParts) -> bool:
    """Whether topics are used in the model's decisions, and not only to describe its training text."""
    if model.topic_model is None:
        return False
    if scorer_of(model, LevelScorer) is not None:
        return True
    members = model.about.get("members")
    return isinstance(members, dict) and bool(members.get("topics"))


def _by_term(text: str, spans: np.ndarray, terms: Attribution) -> list[Evidence]:
    starts = spans[terms.positions, 0].tolist()
    ends = spans[terms.positions + terms.sizes - 1, 1].tolist()
    names = (" ".join(text[start:end].split()) for start, end in zip(starts, ends, strict=True))
    return list(map(Evidence, names, terms.weights.tolist()))


def _number(model: ModelParts, label: Label) -> int:
    if label not in model.labels.names:
        raise SettingError(f"The model has no label {label!r}. It has {model.labels.names[:20]}.")
    return model.labels.names.index(label)


def _spans(model: ModelParts, document: Documents) -> np.ndarray:
    parts = [part for part in document.parts if part] or [""]
    starts = np.cumsum([0, *(len(part) + 1 for part in parts)])
    return np.concatenate(
        [model.tokenizer.spans(part) + start for part, start in zip(parts, starts, strict=False)]
    )


def _merged(tokens: Tokens, attributions: list[Attribution]) -> Attribution:
    """The scorers' parts added up, with each word and pair once, where it first occurs."""
    positions, sizes, weights = (np.concatenate([own[column] for own in attributions]) for column in range(3))
    sizes = np.minimum(sizes, len(tokens.ids) - positions)  # A damaged file may call the last word a pair.
    firsts = np.stack([_first_occurrences(tokens.ids), _first_occurrences(tokens.pairs())])
    codes = (
        2 * firsts[sizes - 1, positions] + sizes - 1
    )  # a term's first position and its size, in one number
    terms, numbers = np.unique(codes, return_inverse=True)
    baseline = sum(own.baseline for own in attributions)
    by_topic = next((own.by_topic for own in attributions if own.by_topic is not None), None)
    return Attribution(terms // 2, terms % 2 + 1, np.bincount(numbers, weights), baseline, by_topic)


def _first_occurrences(keys: np.ndarray) -> np.ndarray:
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[numbers]


def _by_token(tokens: Tokens, terms: Attribution) -> np.ndarray:
    """Each term's weight, spread evenly over the tokens of all its occurrences."""
    by_token = np.zeros(len(tokens.ids) + 1)
    for size, keys in ((1, tokens.ids), (2, tokens.pairs())):
        _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
        own = terms.sizes == size
        totals = np.bincount(numbers[terms.positions[own]], terms.weights[own], len(counts))
        each = (totals / counts)[numbers]
        for offset in range(size):
            by_token[offset : offset + len(each)] += each / size
    return by_token[:-1]


def _by_topic(
    model: ModelParts, inputs: Inputs, by_token: np.ndarray, weights: np.ndarray | None
) -> list[Evidence]:
    """The tokens' weights by the topics that the tokens have in this document, unless `weights` has them."""
    topics = model.topic_model
    if topics is None:
        return [Evidence(OTHER_WORDS, float(by_token.sum()))]
    columns = topics.counter.columns(inputs.tokens)
    if weights is None:
        words, numbers = np.unique(columns[columns >= 0], return_inverse=True)
        by_word = np.bincount(numbers, by_token[columns >= 0], len(words))
        weights = by_word @ topics.space.responsibilities(words, topics.mixes(*inputs)[0])
    named = [
        Evidence(topic.name, weight, topic.number)
        for topic, weight in zip(topics.listing, weights.tolist(), strict=True)
    ]
    return [*named, Evidence(OTHER_WORDS, float(by_token[columns < 0].sum()))]
