"""Measure the reader on plain logs of real replies, one source to a file, as in docs/accuracy.md.

    python -m benchmarks.real_logs LOG... [--against last-number,math-verify] [--list]

A row's `action` is what the source's own extractor read, and its `label`, if any, what the reply means.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from time import perf_counter

from forensics.answers.numerals import find_numerals
from forensics.attribution import Examiner
from forensics.formats import open_logs
from forensics.parsers import load_parser
from forensics.records import Blame, Decision, Finding, Step

ACCUSATIONS = (Blame.PARSER, Blame.MODEL)
examine = Examiner(parsers=()).examine


def label_of(step: Step) -> Decision | None:
    return Decision.of(step.fields.get("label"))


def made_wrong(step: Step) -> Step:
    """With another action as what ran or, among answers, another of the reply's numbers."""
    numbers = [one.texts[0] for one in find_numerals(step.thought) if one.values]
    others = step.space.names or numbers if step.space else ()
    wrong = [name for name in others if not step.same(Decision(name), label_of(step))]
    return replace(step, executed=Random(step.thought).choice(wrong) if wrong else None, action_logged=True)


def measures(name: str, steps: Sequence[Step]) -> tuple[str, list[Finding]]:
    labelled = [step for step in steps if label_of(step)]
    healthy = [examine(replace(step, executed=step.fields["label"], action_logged=True)) for step in labelled]
    faulty = [examine(made_wrong(step)) for step in labelled]
    decided = sum(one.verdict.blame is not Blame.UNDECIDED for one in healthy)
    accused = [one for one in healthy if one.verdict.blame in ACCUSATIONS]
    caught = sum(
        one.verdict.blame is Blame.PARSER and one.step.same(one.verdict.meant, label_of(one.step))
        for one in faulty
    )
    real = [one for one in map(examine, steps) if one.verdict.blame in ACCUSATIONS]
    count = len(labelled) or 1
    cells = (
        name,
        len(steps),
        len(labelled),
        f"{decided / count:.1%}",
        len(accused),
        f"{caught / count:.1%}",
        len(real),
    )
    return " | ".join(map(str, cells)), list({one.step.index: one for one in accused + real}.values())


def comparison(steps: Sequence[Step], names: Sequence[str]) -> Iterator[str]:
    for parser in map(load_parser, ["intent", *names]):
        parser.read("The answer is 1.", steps[0].space)  # Loading is not timed.
        start = perf_counter()
        read = [(step, parser.read(step.thought, step.space).decision) for step in steps]
        rate = len(steps) / (perf_counter() - start)
        answered = [step.same(decision, label_of(step)) for step, decision in read if decision]
        yield f"{parser.name} | {len(answered)} of {len(steps)} | {sum(answered)} | {rate:,.0f}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("logs", nargs="+", type=Path)
    options.add_argument("--against", help="other parsers, to score on the labelled replies")
    options.add_argument("--list", action="store_true", help="list each accusation, to be read")
    given = options.parse_args()
    print("Source | Replies | Labelled | Decided | Healthy accused | Faults caught | Real accusations")
    labelled = []
    for session in open_logs(given.logs):
        steps = list(session.steps)
        row, accusations = measures(Path(session.source).stem, steps)
        labelled += filter(label_of, steps)
        print(row)
        for one in accusations if given.list else ():
            print(f"  {one.step.index}: {one.verdict.reason} {one.step.thought[-300:]!r}")
    if given.against:
        print(
            "\nParser | Read | Right | Replies a second",
            *comparison(labelled, given.against.split(",")),
            sep="\n",
        )


if __name__ == "__main__":
    main()
