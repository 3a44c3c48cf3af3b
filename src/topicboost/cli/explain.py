"""`topicboost explain`."""

import json as json_format
import sys
from typing import Annotated

from cyclopts import Parameter
from rich.text import Text

from topicboost import load
from topicboost.cli.console import harmless, show, working
from topicboost.cli.options import ModelEncoder, ModelPath
from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables import label_key
from topicboost.text.documents import Label

_FOR, _AGAINST = ("on #cfe5fb", "on #9cc9f5", "on #62a8ee"), ("on #fde3cc", "on #fac599", "on #f5a05c")


def explain(
    model: ModelPath,
    text: str,
    /,
    *,
    title: str | None = None,
    label: Annotated[str | None, Parameter(name="--for")] = None,
    against: str | None = None,
    json: bool = False,
    pretrained: ModelEncoder = None,
) -> None:
    """Show the words, phrases and topics for (blue) and against (orange) a text's label.

    Parameters
    ----------
    text
        The text itself, or - to read it from standard input.
    title
        The document's title.
    label
        The label to explain; by default, the likeliest.
    against
        A label to compare with; by default, the average of all.
    json
        Print all of the evidence as JSON.
    """
    with working():
        loaded = load(model, pretrained)
    names = {label_key(str(name)): name for name in loaded.labels.names}

    def named(typed: str | None) -> Label | None:
        return None if typed is None else names.get(label_key(typed), typed)

    try:
        text = sys.stdin.read(DOCUMENT_CHARACTERS + 1) if text == "-" else text
    except UnicodeDecodeError as error:
        raise DataError(f"Standard input is not {error.encoding} text. Convert it first.") from error
    with working():
        found = loaded.explain(
            {"title": title, "text": text} if title else text, named(label), named(against)
        )
    if json:
        print(json_format.dumps(found.to_json(), indent=2))
        return
    marked = Text()
    for piece, strength in found.pieces():
        shade = (_FOR if strength > 0 else _AGAINST)[min(2, int(3 * abs(strength)))]
        marked.append(harmless(piece), f"black {shade}" if strength else "")
    show(str(found), "", marked)
