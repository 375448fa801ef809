"""The shapes of what users write: action files, and the rows of a plain log."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from forensics.files.rows import RowError, as_text, listing

Name = Annotated[
    str, BeforeValidator(lambda value: as_text(value) if isinstance(value, int | float) else value)
]
Text = Annotated[str | None, BeforeValidator(lambda value: None if value is None else as_text(value))]


def _texts(value: Any) -> Any:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list | tuple) or not all(
        isinstance(text, str) and text.strip() for text in texts
    ):
        raise ValueError("give a list of texts, none of them blank")
    return texts


Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def read(cls, value: Any) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
            place = listing([".".join(map(str, first["loc"]))])
            if first["type"] == "extra_forbidden":
                raise RowError(f"it has the unknown key {place}: use {', '.join(cls.model_fields)}") from None
            if first["input"] is None:
                raise RowError(f"an action has no {place}") from None
            cause = first["msg"].removeprefix("Value error, ")
            raise RowError(f"`{place}` has the wrong shape: {cause[0].lower()}{cause[1:]}") from None


class ActionEntry(_Shape):
    """An action that takes no arguments, or whose arguments are not judged."""

    name: Name
    description: Text = None
    aliases: Texts = ()


class ActionFile(_Shape):
    actions: Any
    default: Text = None
    failure_markers: Texts = ()
    descriptions: dict[str, Text] = {}
    aliases: dict[str, Texts] = {}
    format_version: Literal[1] = 1
    name: Any = None
    description: Any = None


class PlainRow(_Shape):
    """One step of a plain log. Other fields are kept, and their numbers are metrics."""

    model_config = ConfigDict(extra="allow")

    thought: str | None = Field(description="The model's raw reply. Null is a lost reply.")
    action: str | float | bool | dict[str, Any] | list[Any] | None = Field(
        None, description="What ran: a name, a call or a list of calls. Null if nothing did."
    )
    declared: str | None = Field(None, description="The model's own action field, judged in its place.")
    actions: list[Any] | dict[str, Any] | str | None = Field(None, description="On offer.")
    done_reason: str | None = Field(None, description="Why generation stopped: `length` marks a cut-off.")
    parser: str | None = Field(None, description="The name of the parser that ran.")
    tools: list[Any] | str | None = Field(None, description="As OpenAI, Anthropic or MCP define them.")
    arguments: Any = Field(None, description="With which the action ran. Left out, they are not compared.")
    error: Any = Field(None, description="The harness's own complaint about the reply.")
    answer_type: str | None = Field(
        None, description="`number`, `math` or `text`: the reply is a free-form answer."
    )
    gold: Any = Field(None, description="The right answer, or a list of them. Only `score` reads it.")
