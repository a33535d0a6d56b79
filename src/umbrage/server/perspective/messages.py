"""The requests, read as Google's JSON gateway reads them.

Names may be camelCase or snake_case, null is as good as absent, "true" is true, and a lone value
may stand for a list of one. Fields that have no effect on scores are ignored.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from umbrage.detector.inputs import as_text
from umbrage.models.perspective_scale import ATTRIBUTES
from umbrage.server import limits
from umbrage.server.perspective.errors import typed
from umbrage.server.refusals import Reason, Refusal

# Each name that clients ask for, and the attribute that it stands for.
NAMES = {
    **{name: name for name in ATTRIBUTES},
    **{f"{name}_EXPERIMENTAL": name for name in ATTRIBUTES if name != "SEXUALLY_EXPLICIT"},
    "TOXICITY_FAST": "TOXICITY",
}

ScoreType = Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"]


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            # PHP encodes an empty map as [].
            return {} if fields in (None, []) else fields
        return {name: value for name, value in fields.items() if value is not None}


class Comment(_Message):
    text: str = Field(default="", description=f"At most {limits.COMMENT_BYTES:,} bytes of UTF-8.")
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED", "HTML"] = "PLAIN_TEXT"

    def checked_text(self) -> str:
        if not self.text:
            raise typed("COMMENT_EMPTY", "Comment must be non-empty.")
        if len(self.text.encode(errors="replace")) > limits.COMMENT_BYTES:
            raise typed("COMMENT_TOO_LONG", "Comment text too long.", Reason.too_large)
        if self.type == "HTML":
            message = "Currently, only 'PLAIN_TEXT' comments are supported"
            raise Refusal(Reason.invalid_request, message)
        return as_text(self.text)


class _Request(_Message):
    comment: Comment = Comment()
    languages: Annotated[list[str], Field(max_length=100), BeforeValidator(_listed)] = []
    client_token: str | None = None

    def echo(self) -> dict[str, str]:
        return {"clientToken": self.client_token} if self.client_token else {}


class AttributeParameters(_Message):
    score_type: ScoreType = "PROBABILITY"
    score_threshold: float | None = Field(None, description="Lower scores are withheld.")


class AnalyzeCommentRequest(_Request):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"comment": {"text": "go home, you clown"}, "requestedAttributes": {"TOXICITY": {}}}
            ]
        }
    )

    requested_attributes: dict[str, AttributeParameters] = Field({}, max_length=100)
    score_threshold: float = Field(0, description="For attributes that give none of their own.")
    span_annotations: bool = Field(False, description="Score each sentence too.")
    drop_unsupported_attributes: bool = False


class Score(_Message):
    value: float = Field(0, ge=0, le=1)  # Protocol buffers leave out a zero.
    type: ScoreType = "PROBABILITY"


class AttributeScores(_Message):
    summary_score: Score | None = None


class SuggestCommentScoreRequest(_Request):
    attribute_scores: dict[str, AttributeScores] = Field({}, max_length=100)


REQUESTS = (AnalyzeCommentRequest, SuggestCommentScoreRequest)
