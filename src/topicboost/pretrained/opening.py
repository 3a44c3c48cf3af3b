"""From the user's choice to an encoder."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from topicboost.errors import SettingError
from topicboost.pretrained.checkpoint import signature_of
from topicboost.pretrained.defaults import DEFAULTS, default_for
from topicboost.pretrained.encoder import Encoder
from topicboost.pretrained.named import shared_encoder
from topicboost.pretrained.objects import ObjectEncoder

AUTO = "auto"


def check_choice(choice: Any) -> None:
    """Refuse what could not be an encoder, without opening anything."""
    is_name = isinstance(choice, str | os.PathLike)
    if not (os.fspath(choice).strip() if is_name else callable(getattr(choice, "encode", None))):
        raise SettingError(
            "pretrained must be 'auto', a Hugging Face name, a folder or an object with an encode method, "
            f"not {choice!r}."
        )


def open_encoder(choice: Any, sample_texts: Iterable[str] = ()) -> Encoder:
    """The encoder for "auto", a Hugging Face name, a folder, or an object with an `encode` method.

    "auto" chooses by the language of `sample_texts`. A name is downloaded unless it is in the cache.
    """
    check_choice(choice)
    if isinstance(choice, Encoder):
        return choice
    if not isinstance(choice, str | os.PathLike):
        return ObjectEncoder(choice)
    if choice == AUTO:
        return open_default(default_for(sample_texts).name)
    folder = Path(choice).expanduser()
    if os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        encoder = shared_encoder(folder.resolve(), None, signature_of(folder))
    elif not isinstance(choice, str) or choice.startswith(("/", ".", "~")) or os.path.lexists(folder):
        raise SettingError(f"{choice} is not a folder. Give the folder that holds the encoder's files.")
    elif names := [own.name for own in DEFAULTS if choice in (own.name, own.name.partition("/")[2])]:
        return open_default(names[0])
    else:
        encoder = shared_encoder(choice, None)
    encoder.open()
    return encoder


def open_default(name: str) -> Encoder:
    """One of the default encoders, at its pinned commit and hash."""
    encoder = shared_encoder(name, {own.name: own.digest for own in DEFAULTS}[name])
    encoder.open()
    return encoder
