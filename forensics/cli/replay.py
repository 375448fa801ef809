"""`forensics replay`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from forensics.analysis.gates import Gate, blind_spots
from forensics.analysis.tally import Tally
from forensics.cli.options import Judging, Logs, Output, comma_list, with_groups
from forensics.formats.files import bundled
from forensics.records import Finding, InputError, Session
from forensics.views.notices import notice
from forensics.views.replay import markdown, terminal, wording
from forensics.views.replay.data import WRITERS, Results
from forensics.views.replay.digest import Digest

DEMO_LOG = "DEMO"
GATE_FAILED = 1


@with_groups
def command(
    logs: Logs,
    judging: Judging,
    output: Output,
    paths: Annotated[
        list[str] | None, Argument(metavar="LOG", help="Files, folders or globs; - is standard input.")
    ] = None,
    demo: Annotated[bool, Option("--demo", help="Replay a real run that comes with the package.")] = False,
    show_all: Annotated[bool, Option("--all", help="List every step, not a few of each failure.")] = False,
    form: Annotated[
        Literal["table", "json", "jsonl", "csv", "md"],
        Option("--format", metavar="FORMAT", help="table, md, json, jsonl or csv."),
    ] = "table",
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="GATE", help="Exit 1 on a verdict: parser, 'parser>3' or 'parser>1%'. Repeatable."),
    ] = None,
) -> None:
    """Put every thought through every parser, and say whose fault each failure was.

    Example: forensics replay agent.jsonl --actions search,answer --fail-on parser
    """
    gates = [Gate.parse(gate) for text in fail_on or () for gate in comma_list(text) or [text]]
    if bool(paths) == demo:
        raise InputError("Give either a log, as in forensics replay run.json, or --demo.")
    sessions = logs.open(paths or [bundled("logs") / DEMO_LOG])
    output.protect(sessions, logs.actions, *judging.files)

    tally = Tally()
    streams_to_screen = form in ("jsonl", "csv") and output.path is None and sys.stdout.isatty()
    with closing(judging.stream(sessions, bar=not streams_to_screen)) as results:
        counted = _counted(results, tally)
        try:
            if form in WRITERS:
                _write_data(form, counted, tally, output)
            else:
                _write_page(
                    form, counted, Digest(tally, keep_all=show_all, baseline=judging.baseline), output
                )
        except BrokenPipeError:
            if not gates:
                raise
            _finish(counted)  # A gate is about the whole log, however little of the result was read.
    _enforce(gates, tally)


def _counted(results: Results, tally: Tally) -> Iterator[tuple[Session, Iterable[Finding]]]:
    def count(finding: Finding) -> Finding:
        tally.add(finding)
        return finding

    for session, findings in results:
        counted = map(count, findings)
        yield session, counted
        _finish(counted)


def _finish(rest: Iterable[object]) -> None:
    for _ in rest:
        pass


def _write_data(form: str, results: Results, tally: Tally, output: Output) -> None:
    with output.open() as file:
        WRITERS[form](results, file)
    for advice in wording.no_action_advice(tally):
        notice(advice)


def _write_page(form: str, results: Results, digest: Digest, output: Output) -> None:
    for session, findings in results:
        digest.read(session, findings)
    if form == "md":
        output.write(markdown.page(digest))
    else:
        output.show(terminal.page(digest))


def _enforce(gates: list[Gate], tally: Tally) -> None:
    breaches = [breach for gate in gates if (breach := gate.breach(tally))]
    for message in (*blind_spots(gates, tally), *breaches):
        notice(message)
    if breaches:
        raise Exit(GATE_FAILED)
