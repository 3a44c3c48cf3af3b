"""How a file records its encoder, and finds the same one again.

The recorded name is only ever shown. A file leads to a download only if its hash is that of one of the two
default encoders; the user has to name any other encoder again.
"""

from typing import Any

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.stored import Stored, typed
from topicboost.pretrained.defaults import DEFAULTS
from topicboost.pretrained.encoder import Encoder
from topicboost.pretrained.named import NamedEncoder
from topicboost.pretrained.objects import ObjectEncoder
from topicboost.pretrained.opening import AUTO, open_default, open_encoder

_FARTHEST_PROBE = 0.05  # Rounding on other hardware moves a unit vector less, and other weights move it more.
_SHOWN_CHARACTERS = 100


def pack_encoder(encoder: Encoder | None) -> Stored:
    """The encoder's name, and the hash of its weights or, for an object, its vectors of two sentences."""
    if isinstance(encoder, NamedEncoder):
        return Stored({}, {"encoder": {"name": encoder.name, "sha256": encoder.digest}})
    if isinstance(encoder, ObjectEncoder):
        return Stored(
            {"encoder_probe": encoder.probe().astype(np.float16)}, {"encoder": {"name": encoder.name}}
        )
    return Stored({}, {})


def unpack_encoder(stored: Stored, pretrained: Any = None) -> Encoder | None:
    """The file's encoder, if it has one: a default one, or else `pretrained` if that is the same."""
    if "encoder" not in stored.facts:
        return None
    facts = typed(stored.facts["encoder"], dict)
    name = repr(typed(facts["name"], str)[:_SHOWN_CHARACTERS])
    named = not (pretrained is None or (isinstance(pretrained, str) and pretrained == AUTO))
    if "sha256" not in facts:
        return _same_object(stored, name, open_encoder(pretrained) if named else None)
    if not named:
        for default in DEFAULTS:
            if default.digest == facts["sha256"]:
                return open_default(default.name)
        raise SettingError(
            f"The model was trained with the encoder {name}, and a model file cannot choose what is "
            "downloaded or run. If you trust that encoder, give its name or its folder with --pretrained "
            "(in Python, pretrained=)."
        )
    encoder = open_encoder(pretrained)
    if not isinstance(encoder, NamedEncoder) or encoder.digest != facts["sha256"]:
        raise SettingError(
            f"The model was trained with the encoder {name}, and {encoder.name!r} does not have the same "
            "weights. Give the name or the folder of the encoder that it was trained with, or train it again."
        )
    return encoder


def _same_object(stored: Stored, name: str, encoder: Encoder | None) -> Encoder:
    recorded = stored.array("encoder_probe", np.float16, None, None, least=-1, most=1)
    if not isinstance(encoder, ObjectEncoder):
        raise SettingError(
            f"The model was trained with a Python object of the class {name} as its encoder. "
            "Pass it again: topicboost.load(path, pretrained=the_object)."
        )
    found = encoder.probe()
    if found.shape != recorded.shape or np.linalg.norm(found - recorded, axis=1).max() > _FARTHEST_PROBE:
        raise SettingError(
            f"The model was trained with a {name}, and this {encoder.name!r} gives other vectors. "
            "Pass the encoder that it was trained with, or train it again."
        )
    return encoder
