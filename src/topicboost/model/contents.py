"""A model as named arrays, and back. On the way back everything is checked, as kernels check nothing."""

from typing import Any

import numpy as np

from topicboost import limits
from topicboost.model.character_scorer import CharacterScorer
from topicboost.model.encoder_scorer import EncoderScorer
from topicboost.model.familiarity import Familiarity
from topicboost.model.file import seal
from topicboost.model.guessed import GuessedTexts
from topicboost.model.labels import Calibration, Labels
from topicboost.model.level_scorer import LevelScorer
from topicboost.model.parts import ModelParts
from topicboost.model.scorer import Scorer
from topicboost.model.seen import SeenTexts
from topicboost.model.stored import LARGEST, Arrays, Stored, require, typed
from topicboost.model.stored_encoder import pack_encoder, unpack_encoder
from topicboost.model.stored_text import pack_tokenizer, unpack_tokenizer
from topicboost.model.stored_topics import pack_topics, unpack_topics
from topicboost.model.word_scorer import WordScorer
from topicboost.pretrained.encoder import Encoder
from topicboost.text.documents import BODY, SUMMARY, TITLE
from topicboost.topic_space.fitted import FittedTopics

_SCORERS: dict[str, Any] = {
    "words": WordScorer,
    "characters": CharacterScorer,
    "encoder": EncoderScorer,
    "levels": LevelScorer,
}
"""Each kind of scorer, under its name in the file."""


def to_bytes(model: ModelParts) -> bytes:
    """The model's file."""
    return seal(pack(model))


def pack(model: ModelParts) -> Arrays:
    """The model as named arrays, one of which holds JSON."""
    names = {kind: name for name, kind in _SCORERS.items()}
    facts = {
        "scorers": [names[type(scorer)] for scorer in model.scorers],
        "fields": model.fields,
        "about": model.about,
    }
    pieces = [
        Stored({"bias": model.bias}, facts),
        pack_tokenizer(model.tokenizer),
        _pack_labels(model.labels),
        pack_encoder(model.encoder),
        *(
            piece.pack()
            for piece in (*model.scorers, model.seen, model.familiarity, model.guessed)
            if piece is not None
        ),
    ]
    if model.topic_model is not None:
        pieces.append(pack_topics(model.topic_model))
    return Stored.join(pieces).to_arrays()


def unpack(arrays: Arrays, pretrained: Any = None) -> ModelParts:
    """Raises ValueError, KeyError or TypeError for anything that `pack` could not have made."""
    stored = Stored.from_arrays(arrays)
    facts = stored.facts
    tokenizer = unpack_tokenizer(stored)
    labels = _unpack_labels(stored)
    n_classes = len(labels.names)
    topics = unpack_topics(stored, labels.names) if "topics" in facts else None
    encoder = unpack_encoder(stored, pretrained)
    if topics is not None and topics.encoded is not None:
        require(
            typed(encoder, Encoder).dimensions == len(topics.encoded.weights), "its topics lack their encoder"
        )
    return ModelParts(
        tokenizer,
        tuple(_unpack_scorer(name, stored, n_classes, topics, encoder) for name in _scorer_names(facts)),
        stored.array("bias", np.float64, n_classes, least=-LARGEST),
        labels,
        topics,
        tuple((typed(name, str), (TITLE, SUMMARY, BODY).index(part)) for name, part in facts["fields"]),
        typed(facts["about"], dict),
        encoder=encoder,
        guessed=GuessedTexts.unpack(stored),
        seen=SeenTexts.unpack(stored),
        familiarity=Familiarity.unpack(stored, n_classes, encoder),
    )


def _scorer_names(facts: dict[str, Any]) -> list[str]:
    """Format 1 has one scorer, and does not name it."""
    names = typed(facts.get("scorers", ["words" if "terms" in facts else "levels"]), list)
    require(0 < len(names) == len(set(names)), "its scorers are not valid")
    return names


def _unpack_scorer(
    name: str, stored: Stored, n_classes: int, topics: FittedTopics | None, encoder: Encoder | None
) -> Scorer:
    if name == "encoder":
        return EncoderScorer.unpack(stored, n_classes, typed(encoder, Encoder))
    if name == "levels":
        return LevelScorer.unpack(stored, n_classes, topics)
    return _SCORERS[name].unpack(stored, n_classes)


def _pack_labels(labels: Labels) -> Stored:
    slope, bend, noise = labels.calibration
    arrays = {"shares": labels.shares, "calibration": np.array([slope, bend])}
    if labels.thresholds is not None:
        arrays["thresholds"] = labels.thresholds
    if labels.preferences is not None:
        arrays["preferences"] = labels.preferences
    facts = {
        "names": labels.names,
        "at_least_one": labels.at_least_one,
        "indicator": labels.indicator,
        "noise": noise,
    }
    return Stored(arrays, {"labels": facts})


def _unpack_labels(stored: Stored) -> Labels:
    facts = stored.facts["labels"]
    names = typed(facts["names"], list)
    kinds = {isinstance(typed(name, str | int | float), str) for name in names}
    require(len(kinds) == 1, "its labels are of mixed types")
    require(2 <= len(set(names)) == len(names) <= limits.LABELS, "its labels are not valid")
    slope, bend = stored.array("calibration", np.float64, 2, least=1e-12).tolist()
    noise = typed(facts.get("noise", 0.0), float)  # Format 1 has none.
    require(0 <= noise < 1, "its calibration is out of range")
    multilabel = "thresholds" in stored.arrays
    return Labels(
        names,
        stored.array("shares", np.float64, len(names), most=1),
        Calibration(slope, bend, noise),
        stored.array("thresholds", np.float64, len(names), most=1) if multilabel else None,
        typed(facts["at_least_one"], bool) or not multilabel,
        typed(facts["indicator"], bool),
        stored.array("preferences", np.float64, len(names)) if "preferences" in stored.arrays else None,
    )
