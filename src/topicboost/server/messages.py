"""The JSON that goes in and out. Requests are checked by these classes; responses are only described."""

from typing import Annotated, NotRequired

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from typing_extensions import TypedDict  # pydantic refuses that of typing before Python 3.12

from topicboost.text.documents import Label

MAX_TOP_K = 100

Text = Annotated[
    str | dict[str, str | None],
    Field(description="A string, or an object of the fields that the model was trained on."),
    GetPydanticSchema(
        lambda source, handler: (
            handler(source)
            | {
                "custom_error_type": "text_type",
                "custom_error_message": "Input should be a string, or an object of strings",
            }
        )
    ),
]


class StrictRequest(BaseModel):
    """A request in which a misspelt key is refused, as it would otherwise be ignored in silence."""

    model_config = ConfigDict(extra="forbid", strict=True)


class PredictRequest(StrictRequest):
    """Texts to label."""

    texts: list[Text] = Field(fail_fast=True)
    top_k: int = Field(1, ge=1, le=MAX_TOP_K, description="Above 1, also list this many labels as `top`.")
    threshold: float | None = Field(None, ge=0, le=1, description="Predict no label below this confidence.")


class ExplainRequest(StrictRequest):
    """A text whose label is to be explained."""

    text: Text
    label: Label | None = Field(None, description="The label to explain; by default the likeliest.")
    against: Label | None = Field(None, description="A label to compare it with.")


class RankedLabel(TypedDict):
    """One of the likeliest labels."""

    predicted: Label
    confidence: float


class PredictionReply(TypedDict):
    """The answer for one text."""

    predicted: Label | list[Label] | None
    confidence: float
    unfamiliar: Annotated[bool, Field(description="Whether the text is unlike the training texts.")]
    top: NotRequired[list[RankedLabel]]
    note: NotRequired[Annotated[str, Field(description="Present if the text has no known words.")]]


class PredictReply(TypedDict):
    """An answer for each text, in order."""

    predictions: list[PredictionReply]


class EvidenceReply(TypedDict):
    """What one word, phrase or topic adds to the score."""

    name: str
    weight: float
    topic: NotRequired[int | None]


class ExplanationReply(TypedDict):
    """`baseline` plus the weights of `words` is `score`, and so is `baseline` plus those of `topics`."""

    label: Label
    probability: float
    score: float
    baseline: float
    against: Label | None
    known: bool
    words: list[EvidenceReply]
    topics: list[EvidenceReply]


class Health(TypedDict):
    """The version, and what the model takes and gives."""

    status: str
    version: str
    labels: list[Label]
    multilabel: bool
    fields: list[str]


class Refusal(TypedDict):
    """What is wrong with a request."""

    detail: str
