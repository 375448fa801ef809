"""Judging a long log on several cores.

A worker is this module run as a program: pickled steps go in, and their readings and verdicts come out.
Unlike a `multiprocessing` pool, it ends with its pipe, however its parent died. If one fails, for whatever
reason, the parent does its work.
"""

import copyreg
import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from forensics.attribution.examiner import Examiner
from forensics.parsers import BUILT_IN
from forensics.parsers.panel import is_live
from forensics.records import Finding, ForensicsError, Reading, Session, Step, Verdict

STEPS_ALONE = 1000
"""Up to this many steps, starting workers takes longer than it saves."""
BATCH_STEPS = 200
BATCH_CHARACTERS = 200_000
MOST_WORKERS = 6
"""About as many as the one process that reads and writes can keep busy."""


class Workers:
    """Gives the findings that `examiner.stream` gives. Close it when done."""

    def __init__(self, examiner: Examiner, processes: int | None = None) -> None:
        self._examiner = examiner
        self._count = processes or min(_cores(), MOST_WORKERS)
        self._started: list[_Worker] = []
        self._steps_seen = 0

    def stream(self, session: Session) -> Iterator[Finding]:
        # Other people's parsers may keep state or hold a model in memory, so they are never copied.
        parsers = filter(None, (*self._examiner.parsers, self._examiner.baseline))
        if self._count > 1 and all(parser.name in BUILT_IN and not is_live(parser) for parser in parsers):
            return self._share(session)
        return self._examiner.stream(session)

    def close(self) -> None:
        while self._started:
            self._started.pop().stop()

    def _share(self, session: Session) -> Iterator[Finding]:
        busy: deque[_Worker] = deque()
        batch: list[Step] = []
        characters, damage = 0, None
        try:
            for step in session.steps:
                self._steps_seen += 1
                if self._steps_seen <= STEPS_ALONE:
                    yield self._examiner.examine(step, session)
                    continue
                batch.append(step)
                characters += len(step.thought)
                if len(batch) == BATCH_STEPS or characters > BATCH_CHARACTERS:
                    ready = busy.popleft().collect() if len(busy) == self._count else ()
                    busy.append(self._idle_worker().assign(batch, session))
                    batch, characters = [], 0
                    yield from ready
        except ForensicsError as error:  # The steps before a damaged row are still owed their findings.
            damage = error
        for worker in busy:
            yield from worker.collect()
        yield from (self._examiner.examine(step, session) for step in batch)
        if damage:
            raise damage

    def _idle_worker(self) -> "_Worker":
        if all(worker.is_busy for worker in self._started):
            self._started += [_Worker(self._examiner) for _ in range(self._count)]
        return next(worker for worker in self._started if not worker.is_busy)


class _Worker:
    """Has one batch at a time, so that neither side can be left waiting on a full pipe."""

    def __init__(self, examiner: Examiner) -> None:
        self.is_busy = False
        self._examiner = examiner
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        self._send(examiner)

    def assign(self, batch: list[Step], session: Session) -> Self:
        self._batch, self._session, self.is_busy = batch, session, True
        # No verdict rests on the rest of a row, which can be far larger than its thought.
        self._send(([replace(step, fields={}, metrics={}) for step in batch], replace(session, steps=())))
        return self

    def collect(self) -> Iterator[Finding]:
        batch, session, self.is_busy = self._batch, self._session, False
        if (answers := self._receive()) is None:
            return (self._examiner.examine(step, session) for step in batch)
        return (Finding(step, *answer) for step, answer in zip(batch, answers, strict=True))

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process = None

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin:
            try:
                pickle.dump(message, self._process.stdin)
                self._process.stdin.flush()
            except OSError:
                self.stop()

    def _receive(self) -> list[tuple[Mapping[str, Reading], Verdict]] | None:
        if self._process and self._process.stdout:
            try:
                return list(pickle.load(self._process.stdout))
            except Exception:  # Bytes that are no pickle can raise nearly anything.
                self.stop()
        return None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _as_call(record: Any) -> tuple[Any, tuple[Any, ...]]:
    """A record as a call to its class, which pickles twice as fast as its state."""
    return type(record), tuple([getattr(record, name) for name in record.__slots__])


def _serve() -> None:
    gc.set_threshold(50_000)
    for kind in (Reading, Verdict):
        copyreg.pickle(kind, _as_call)
    examiner = pickle.load(sys.stdin.buffer)
    while True:
        steps, session = pickle.load(sys.stdin.buffer)
        findings = (examiner.examine(step, session) for step in steps)
        sys.stdout.buffer.write(pickle.dumps([(one.readings, one.verdict) for one in findings]))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
