"""What `forensics replay` does, for Python programs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

from forensics.attribution import Examiner
from forensics.backend import ModelSettings
from forensics.formats import LogOptions, load_actions, open_logs
from forensics.parsers import OFFLINE, FunctionParser, Parser, load_parser
from forensics.parsers.panel import assemble, is_live
from forensics.records import ActionSpace, Finding, Labels, Replay, Session, Step

Actions = ActionSpace | Mapping[str, str] | Sequence[str] | str | Path
"""An action space, names with descriptions, a list of names, or whatever `--actions` takes."""
ParserLike = str | Callable[[str], str | None]
"""Whatever `--parsers` takes, or a function from a thought to an action's name."""
Logs = str | Path | Iterable[str | Path]


class Judges(TypedDict, total=False):
    """The keyword arguments that say who reads the thoughts."""

    parsers: Sequence[ParserLike]
    """By default the three that need no model, so that no model server is contacted."""
    baseline: ParserLike
    """The parser on trial."""
    labels: Logs
    """Corpora whose settled labels outrank every parser."""
    model: ModelSettings
    """For `instructor` and `ollama`, if they are among the parsers."""
    judge_all: bool
    jobs: int


def examine(
    thought: str, *, actions: Actions, executed: str | None = None, **judges: Unpack[Judges]
) -> Finding:
    """Judge one reply. Without `executed`, what the baseline reads stands for what ran."""
    step = Step(0, thought, _space(actions), executed, action_logged=executed is not None)
    return _examiner(judges).examine(step)


def replay(
    logs: Logs, *, actions: Actions | None = None, options: LogOptions | None = None, **judges: Unpack[Judges]
) -> list[Replay]:
    """Judge every step of some logs, and give one `Replay` per session."""
    sessions = _open(logs, actions, options)
    return list(map(_examiner(judges).replay, sessions))


def stream(
    logs: Logs, *, actions: Actions | None = None, options: LogOptions | None = None, **judges: Unpack[Judges]
) -> Iterator[Finding]:
    """The findings of `replay` one at a time, for logs too long to hold in memory."""
    sessions, examiner = _open(logs, actions, options), _examiner(judges)
    return (finding for session in sessions for finding in examiner.stream(session))


def _open(logs: Logs, actions: Actions | None, options: LogOptions | None) -> list[Session]:
    options = options or LogOptions()
    return open_logs(_paths(logs), options if actions is None else replace(options, space=_space(actions)))


def _paths(paths: Logs) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _space(actions: Actions) -> ActionSpace:
    if isinstance(actions, str | Path):
        return load_actions(str(actions))
    return actions if isinstance(actions, ActionSpace) else ActionSpace.of(actions)


def _examiner(judges: Judges) -> Examiner:
    from forensics.corpus import load_labels, passing_witnesses

    specs = judges.get("parsers", OFFLINE)
    names = [spec for spec in specs if isinstance(spec, str)]
    parsers: list[Parser] = assemble(names, judges.get("model") or ModelSettings(), offline=False)
    parsers += [FunctionParser(spec) for spec in specs if not isinstance(spec, str)]
    baseline = judges.get("baseline")
    return Examiner(
        parsers=parsers,
        baseline=None if baseline is None else _parser(baseline),
        labels=load_labels(_paths(judges["labels"])) if "labels" in judges else Labels(),
        witnesses=passing_witnesses() if any(map(is_live, parsers)) else (),
        judge_all=judges.get("judge_all", True),
        jobs=judges.get("jobs", 1),
    )


def _parser(spec: ParserLike) -> Parser:
    return load_parser(spec) if isinstance(spec, str) else FunctionParser(spec)
