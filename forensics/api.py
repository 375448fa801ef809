"""What `forensics replay` does, for Python programs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from forensics.answers import answer_space
from forensics.backend import ModelSettings
from forensics.formats import LogOptions, RowError, load_actions, open_logs
from forensics.formats.spaces import tool_space
from forensics.judging import make_examiner
from forensics.parsers import ParserLike
from forensics.parsers.results import arguments_in
from forensics.records import ActionSpace, Finding, InputError, Replay, Session, Space, Step

Actions = Space | Mapping[str, str] | Sequence[str] | str | Path
"""An action space, names with descriptions, a list of names, or whatever `--actions` takes."""
Tools = Sequence[Mapping[str, Any] | str] | str | Path
"""Definitions as OpenAI, Anthropic or MCP have them, names, or a file of them."""
Logs = str | Path | Iterable[str | Path]


class Judges(TypedDict, total=False):
    """The keyword arguments that say who reads the thoughts."""

    parsers: Sequence[ParserLike]
    """By default the three that need no model, so that no model server is contacted."""
    baseline: ParserLike
    """The parser on trial."""
    labels: Logs
    """Corpora whose settled labels outrank every parser."""
    scorer: str | Path
    """Weights from `forensics corpus train`, for `intent` to use in place of its own."""
    model: ModelSettings
    """For `instructor` and `ollama`, if they are among the parsers."""
    judge_all: bool
    jobs: int


def examine(
    thought: str,
    *,
    actions: Actions | None = None,
    executed: str | None = None,
    tools: Tools | None = None,
    answers: str | None = None,
    arguments: Mapping[str, Any] | str | None = None,
    error: str | None = None,
    **judges: Unpack[Judges],
) -> Finding:
    """Judge one reply. Without `executed`, `error` shows that nothing ran, or else the baseline says."""
    if (space := _space(actions, tools, answers)) is None:
        raise InputError("Give either `actions` or `tools`, or else `answers`.")
    executed = executed and space.named(executed) if space.answer_type else executed
    shown, ran = executed is not None or error is not None, arguments_in(arguments)
    rejected = executed is not None and error is not None
    step = Step(0, thought, space, executed, shown, rejected=rejected, arguments=ran, error=error)
    return make_examiner(**judges).examine(step)


def replay(
    logs: Logs,
    *,
    actions: Actions | None = None,
    tools: Tools | None = None,
    answers: str | None = None,
    options: LogOptions | None = None,
    **judges: Unpack[Judges],
) -> list[Replay]:
    """Judge every step of some logs, and give one `Replay` per session."""
    sessions = _open(logs, _space(actions, tools, answers), options)
    return list(map(make_examiner(**judges).replay, sessions))


def stream(
    logs: Logs,
    *,
    actions: Actions | None = None,
    tools: Tools | None = None,
    answers: str | None = None,
    options: LogOptions | None = None,
    **judges: Unpack[Judges],
) -> Iterator[Finding]:
    """The findings of `replay` one at a time, for logs too long to hold in memory."""
    sessions, examiner = _open(logs, _space(actions, tools, answers), options), make_examiner(**judges)
    return (finding for session in sessions for finding in examiner.stream(session))


def _open(logs: Logs, space: Space | None, options: LogOptions | None) -> list[Session]:
    options = options or LogOptions()
    return open_logs(logs, options if space is None else replace(options, space=space))


def _space(actions: Actions | None, tools: Tools | None, answers: str | None) -> Space | None:
    if answers is not None:
        if actions is not None or tools is not None:
            raise InputError("Give `answers` without `actions` or `tools`.")
        return answer_space(answers)
    if isinstance(given := actions if tools is None else tools, str | Path):
        return load_actions(str(given))
    if given is None or isinstance(given, Space):
        return given
    if tools is None and not any(isinstance(one, Mapping) for one in given):
        return ActionSpace.of(cast("Iterable[str]", given))
    try:
        return tool_space(given)
    except RowError as error:
        raise InputError(f"{str(error).replace('its', 'The', 1)}.") from error
