"""The steps read so far, and which of them the list shows. Nothing here draws."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import NamedTuple

from forensics.records import Blame, Finding, Mask, Session
from forensics.views.timeline import Timeline


class Row(NamedTuple):
    session: Session
    finding: Finding


def _blames(blame: Blame, finding: Finding) -> bool:
    return finding.verdict.blame is blame


FILTERS: dict[str, Callable[[Finding], bool]] = {
    "all": lambda finding: True,
    "failures": lambda finding: finding.failed,
    "disagreements": lambda finding: finding.parsers_disagree,
    **{blame.value: partial(_blames, blame) for blame in Blame},
}


class Listing:
    def __init__(self, mask: Mask) -> None:
        self.mask = mask
        """To be applied to whatever is drawn. The rows stay whole, so that they can be judged again."""
        self.rows: list[Row] = []
        self.shown: list[int] = []
        """The positions in `rows` that pass the filter and the search."""
        self.cursor = 0
        """A position in `shown`."""
        self.state = "reading…"
        """Empty once the log has been read to its end."""
        self.filter = "all"
        self.search = ""
        self.counts: Counter[Blame] = Counter()
        self.timelines: dict[str, Timeline] = defaultdict(lambda: Timeline(None))

    @property
    def position(self) -> int:
        """Where in `rows` the cursor is."""
        return self.shown[self.cursor] if self.shown else 0

    @property
    def current(self) -> Row | None:
        return self.rows[self.position] if self.shown else None

    def extend(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self._passes(row.finding):
                self.shown.append(len(self.rows))
            self.rows.append(row)
            self._tally(row)

    def revise(self, findings: dict[int, Finding]) -> None:
        """Put new findings at some positions. They stay listed, so that the cursor does not jump."""
        blame_moved = any(
            new.verdict.blame is not self.rows[at].finding.verdict.blame for at, new in findings.items()
        )
        for at, finding in findings.items():
            self.rows[at] = self.rows[at]._replace(finding=finding)
        if blame_moved:
            self.counts.clear()
            self.timelines.clear()
            for row in self.rows:
                self._tally(row)

    def narrow(self, filter: str, search: str) -> None:
        """Change what is shown, and keep the cursor on its step, or else on the next that is left."""
        position = self.position
        self.filter, self.search = filter, search.casefold()
        self.shown = [at for at, row in enumerate(self.rows) if self._passes(row.finding)]
        self.move_to(bisect_left(self.shown, position))

    def move_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.shown) - 1))

    def seek(self, wanted: Callable[[Row], bool], *, backwards: bool = False) -> bool:
        """Move to the nearest wanted row, going round the end; False if there is none."""
        size, after = len(self.shown), self.cursor + 1
        if backwards:
            order = chain(reversed(range(self.cursor)), reversed(range(self.cursor, size)))
        else:
            order = chain(range(after, size), range(min(after, size)))
        found = next((at for at in order if wanted(self.rows[self.shown[at]])), None)
        self.cursor = self.cursor if found is None else found
        return found is not None

    def go_to(self, name: str) -> bool:
        """Move to a step by its number or id: in the current session if it is there, else in any."""
        here = self.current and self.current.session

        def named(row: Row) -> bool:
            return name in (str(row.finding.step.index), row.finding.step.id)

        return self.seek(lambda row: row.session is here and named(row)) or self.seek(named)

    def _passes(self, finding: Finding) -> bool:
        if not FILTERS[self.filter](finding):
            return False
        step, verdict = finding.step, finding.verdict
        texts = (step.thought, step.declared, step.id, verdict.executed, verdict.intended, verdict.kind)
        return not self.search or self.search in "\n".join(filter(None, texts)).casefold()

    def _tally(self, row: Row) -> None:
        self.counts[row.finding.verdict.blame] += 1
        timeline = self.timelines[row.session.name]
        timeline.metric = row.session.metric
        timeline.add(row.finding)
