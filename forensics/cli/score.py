"""`forensics score`"""

import json
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import Annotated, Literal

from typer import Option

from forensics.analysis.scores.cards import EXAMPLES, Scorekeeper
from forensics.analysis.scores.marks import check_gold
from forensics.analysis.scores.ranking import rank
from forensics.cli.options import Judging, LogPaths, Logs, Output, with_groups
from forensics.cli.options.output import FORMAT
from forensics.views import score


@with_groups
def command(
    paths: LogPaths,
    logs: Logs,
    judging: Judging,
    output: Output,
    form: Annotated[Literal["table", "md", "json", "csv", "jsonl"], FORMAT] = "table",
    show_all: Annotated[bool, Option("--all", help="List every step that bears on the score.")] = False,
) -> None:
    """Say how many points a benchmark's extractor cost, and whether the ranking of several logs changes.

    With --parsers it also gives the score under each. --format jsonl gives every step's corrected answer.

    Example: forensics score samples_gsm8k.jsonl --parsers last-number,math-verify
    """
    sessions = logs.open(paths)
    output.protect(sessions, logs.actions, *judging.files)
    for session in sessions:
        check_gold(session)
    keeper = Scorekeeper(logs.mask, parsers=bool(judging.names), examples=None if show_all else EXAMPLES)
    judging = replace(judging, parsers=judging.parsers or "intent", judge=judging.judge or "all")
    with (
        closing(judging.stream(sessions, observe=keeper.add)) as results,
        output.open() if form == "jsonl" else nullcontext() as file,
    ):
        for session, findings in results:
            for finding in findings:
                if file:
                    print(json.dumps(score.row_of(session, finding, keeper.latest)), file=file)
    cards, ranking = keeper.cards, rank(keeper.cards)
    if form == "json":
        output.json({"sessions": cards, "ranking": ranking})
    elif form == "csv":
        with output.open() as file:
            score.write_csv(cards, ranking, file)
    elif form != "jsonl":
        examples = None if show_all else EXAMPLES if form == "md" else 1
        output.document("Score", score.sections(cards, ranking, examples=examples), form)
