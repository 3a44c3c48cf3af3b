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


class Question(BaseModel):
    # A misspelt option is refused, as it would otherwise be ignored in silence.
    model_config = ConfigDict(extra="forbid", strict=True)


class PredictRequest(Question):
    texts: list[Text] = Field(fail_fast=True)
    top_k: int = Field(1, ge=1, le=MAX_TOP_K, description="Above 1, also list this many labels as `top`.")
    threshold: float | None = Field(None, ge=0, le=1, description="Predict no label below this confidence.")


class ExplainRequest(Question):
    text: Text
    label: Label | None = Field(None, description="The label to explain; by default the likeliest.")
    against: Label | None = Field(None, description="A label to compare it with.")


class Candidate(TypedDict):
    predicted: Label
    confidence: float


class Prediction(TypedDict):
    predicted: Label | list[Label] | None
    confidence: float
    top: NotRequired[list[Candidate]]
    note: NotRequired[Annotated[str, Field(description="Present if the text has no known words.")]]


class Predictions(TypedDict):
    predictions: list[Prediction]


class Evidence(TypedDict):
    name: str
    weight: float
    topic: NotRequired[int | None]


class Explanation(TypedDict):
    """`baseline` plus the weights of `words` is `score`, and so is `baseline` plus those of `topics`."""

    label: Label
    probability: float
    score: float
    baseline: float
    against: Label | None
    known: bool
    words: list[Evidence]
    topics: list[Evidence]


class Health(TypedDict):
    status: str
    version: str
    labels: list[Label]
    multilabel: bool
    fields: list[str]


class Refusal(TypedDict):
    detail: str
