"""`forensics compare`"""

from math import isfinite
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from forensics.cli.options import LogPaths, Logs, Output, with_groups
from forensics.records import InputError, Replay


@with_groups
def command(
    paths: LogPaths,
    logs: Logs,
    output: Output,
    form: Annotated[
        Literal["table", "md", "json"], Option("--format", metavar="FORMAT", help="table, md or json.")
    ] = "table",
    threshold: Annotated[
        float | None, Option(metavar="LEVEL", help="Test for a cliff at this level, in place of a search.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="For the shuffles and bootstraps.")] = 0,
    baseline: Annotated[
        str | None, Option(metavar="PARSER", help="The parser on trial: the one that your loop ran.")
    ] = None,
    labels: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A corpus whose settled labels outrank parsers. Repeatable."),
    ] = None,
) -> None:
    """Compare runs: outcomes, and tests for trends, strategies, cliffs and collapse. Needs no model.

    Example: forensics compare logs/study --format md
    """
    # scipy takes a second to import, which `forensics --help` should not wait for.
    from forensics.analysis.comparison import compare
    from forensics.analysis.runs import replay_any
    from forensics.attribution import Examiner
    from forensics.corpus import load_labels
    from forensics.parsers import load_parser
    from forensics.views.compare import as_markdown, for_terminal

    if threshold is not None and not isfinite(threshold):
        raise InputError("Give --threshold a finite number.")
    sessions = logs.open(paths, need_actions=False)
    output.protect(sessions, logs.actions, *(labels or ()), (baseline or "").rpartition(":")[0])
    examiner = Examiner([], load_parser(baseline) if baseline else None, load_labels(labels or ()))
    mask = logs.mask
    replays = [
        Replay(mask.session(session), list(map(mask.finding, replay_any(session, examiner).findings)))
        for session in sessions
    ]
    comparison = compare(replays, threshold=threshold, seed=seed)
    if form == "json":
        output.json(comparison.as_json())
    elif form == "md":
        output.write(as_markdown(comparison))
    else:
        output.show(for_terminal(comparison))
