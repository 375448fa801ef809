"""Putting an examiner together and setting it to work, for the Python API and the command line alike."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path

from forensics.attribution import Examiner
from forensics.attribution.workers import Workers
from forensics.backend import ModelSettings
from forensics.parsers import OFFLINE, ParserLike
from forensics.parsers.intent import IntentParser
from forensics.parsers.panel import assemble, is_live
from forensics.records import Blame, Finding, Mask, Session, Step

LONG_LOG = 500
"""Above this many steps, a model is by default asked only about the steps that need it."""
SECONDS_PER_REPLY = 3

Judged = Generator[tuple[Session, Iterator[Finding]], None, None]
Observer = Callable[[Session, Finding], object]
Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Given the number of steps, provides the function to call after each."""


def make_examiner(
    parsers: Sequence[ParserLike] | None = OFFLINE,
    baseline: ParserLike | None = None,
    labels: str | Path | Iterable[str | Path] | None = None,
    model: ModelSettings | None = None,
    judge_all: bool = True,
    jobs: int = 1,
    offline: bool = False,
    scorer: str | Path | None = None,
) -> Examiner:
    """With `parsers` None, all that are built in read, each as far as it can."""
    settings = model or ModelSettings()
    weights = Path(scorer) if scorer else None
    on_trial = assemble([baseline], settings, offline=offline, scorer=weights)[0] if baseline else None
    panel = assemble(parsers, settings, offline=offline, scorer=weights)
    examiner = Examiner(panel, on_trial, judge_all=judge_all, jobs=jobs, reader=IntentParser(weights))
    if labels or live_models(examiner):
        from forensics.corpus import load_labels, passing_witnesses

        examiner.labels = load_labels([labels] if isinstance(labels, str | Path) else labels or ())
        examiner.witnesses = passing_witnesses() if live_models(examiner) else ()
    return examiner


def live_models(examiner: Examiner) -> int:
    """How many of the parsers will call a model, rather than stand in for one."""
    return sum(map(is_live, examiner.parsers))


def judge(
    examiner: Examiner,
    sessions: Sequence[Session],
    mask: Mask,
    processes: int | None,
    progress: Progress | None,
    observe: Observer | None = None,
) -> Judged:
    """Each session with its findings, both masked. Progress is shown only for work that takes long.

    `observe` is given each finding before it is masked, with its masked session.
    """

    def findings(session: Session, shown: Session) -> Iterator[Finding]:
        for finding in workers.stream(session):
            advance()
            if observe:
                observe(shown, finding)
            yield mask.finding(finding)
        shown.skipped = session.skipped

    slow = progress and (live_models(examiner) or any(islice(_steps(sessions), LONG_LOG, None)))
    bar = progress(sum(1 for _ in _steps(sessions))) if progress and slow else nullcontext(lambda: None)
    masked = [mask.session(session) for session in sessions]
    with Workers(examiner, processes) as workers, bar as advance:
        yield from zip(masked, map(findings, sessions, masked), strict=True)


def spare_the_model(examiner: Examiner, sessions: Sequence[Session], tell: Callable[[str], None]) -> None:
    """In a long log, leave out the steps that are ok, and say so, with times estimated from its start."""
    if not live_models(examiner) or (total := sum(1 for _ in _steps(sessions))) <= LONG_LOG:
        return
    examiner.judge_all = False
    offline = replace(examiner, parsers=[])
    sample = [offline.examine(step, session) for session, step in islice(_steps(sessions), LONG_LOG)]
    asked = round(total * sum(finding.verdict.blame is not Blame.OK for finding in sample) / len(sample))
    per_step = live_models(examiner) * SECONDS_PER_REPLY / examiner.jobs
    tell(
        f"With {total:,} steps, the model is asked only about those that failed or are undecided "
        f"(--judge disputed): an estimated {asked:,} steps, {_duration(asked * per_step)} at "
        f"{SECONDS_PER_REPLY} s a reply. --judge all would take {_duration(total * per_step)}."
    )


def _steps(sessions: Sequence[Session]) -> Iterator[tuple[Session, Step]]:
    return ((session, step) for session in sessions for step in session.steps)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {seconds:.0f} s"
    return f"about {seconds / 60:.0f} min" if seconds < 2 * 3600 else f"about {seconds / 3600:,.0f} h"
