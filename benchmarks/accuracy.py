"""Score the parsers and the verdicts on a corpus, as the Markdown tables of docs/accuracy.md.

    python benchmarks/accuracy.py final-round

The model parsers use a live model if there is one, and otherwise their recorded readings.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from forensics.analysis.proportions import Rate
from forensics.attribution import Examiner
from forensics.backend import ModelSettings
from forensics.corpus import Case, Grade, Score, open_corpora, score_parser, score_verdicts
from forensics.corpus.calibration import calibration_cases
from forensics.parsers import Parser
from forensics.parsers.panel import assemble
from forensics.records import Blame, Verdict

HEADING = "| Replies | Verdicts right, of those decided | Decided |\n|---|---|---|"


def share(rate: Rate) -> str:
    if not rate.total:
        return "none"
    low, high = rate.interval
    return f"{rate.value:.1%} ({rate.hits}/{rate.total}; {low:.1%} to {high:.1%})"


def verdict_row(name: str, score: Score) -> str:
    decided = [
        m for m in score.marks if isinstance(m.given, Verdict) and m.given.blame is not Blame.UNDECIDED
    ]
    right = Rate.of(mark.grade is Grade.RIGHT for mark in decided)
    return f"| {name} | {share(right)} | {share(Rate(len(decided), len(score.marks)))} |"


def parser_rows(cases: Sequence[Case], parsers: Sequence[Parser]) -> Iterator[str]:
    yield "\n| Parser | Right | Wrong | Fell back | Abstained | No reading |\n|---|---|---|---|---|---|"
    for parser in parsers:
        score = score_parser(parser, cases)
        counts = " | ".join(str(score.rate(grade).hits) for grade in list(Grade)[1:])
        yield f"| `{score.name}` | {share(score.rate(Grade.RIGHT))} | {counts} |"


def tables(cases: Sequence[Case], sample: Sequence[Case], parsers: Sequence[Parser]) -> Iterator[str]:
    offline = score_verdicts(cases)
    yield HEADING
    yield verdict_row("All", offline)
    for source in dict.fromkeys(source_of(case) for case in cases):
        yield verdict_row(source, Score("", [m for m in offline.marks if source_of(m.case) == source]))
    yield from parser_rows(cases, [parser for parser in parsers if not parser.uses_model])

    yield f"\nWith the model, on {len(sample)} cases:\n\n{HEADING}"
    anyone = {(one.name, one.read(sample[0].text, sample[0].space).digest or "") for one in parsers}
    yield verdict_row("Offline", score_verdicts(sample))
    yield verdict_row(
        "Had the model been let settle steps", score_verdicts(sample, Examiner(parsers, witnesses=anyone))
    )
    yield from parser_rows(sample, parsers)

    for grade in (Grade.WRONG, Grade.UNDECIDED):
        kinds = Counter(mark.case.kind for mark in offline.marks if mark.grade is grade).most_common()
        yield f"\nOffline verdicts {grade}: " + ", ".join(f"`{kind}` {count}" for kind, count in kinds)


def source_of(case: Case) -> str:
    """The last part of a case's origin: the model that replied, or how the case was written."""
    return (case.origin or "unknown").rpartition(", ")[2]


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("corpus", help="a file or a bundled name")
    options.add_argument("--sample", type=int, help="how many cases to put to the model; default: all")
    options.add_argument("--offline", action="store_true", help="use only recorded readings")
    given = options.parse_args()
    [corpus] = open_corpora([given.corpus])
    sample = calibration_cases([corpus], given.sample)
    settings = ModelSettings(warn=lambda message: print(message, file=sys.stderr))
    print(*tables(corpus.cases, sample, assemble(None, settings, offline=given.offline)), sep="\n")
