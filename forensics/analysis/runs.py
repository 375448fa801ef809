"""One run as a comparison sees it: how it was set up, and what it came to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from forensics.attribution import Examiner
from forensics.records import Blame, Finding, Replay, Session, Step, Verdict
from forensics.world import Outcome, outcome

AGENT_FIELDS = ("agent_id", "agent")
NO_CONTROL = "none"
_NOT_JUDGED = Verdict(Blame.UNDECIDED, "unclear", "No actions were on offer.")


class Condition(NamedTuple):
    """What was varied between runs, as far as their logs say."""

    parser: str | None
    model: str | None
    control: str

    def __str__(self) -> str:
        return ", ".join(part for part in self if part not in (None, NO_CONTROL)) or "unnamed"


@dataclass(frozen=True)
class Run:
    replay: Replay

    @cached_property
    def condition(self) -> Condition:
        parser = next((finding.step.parser for finding in self.replay.findings), None)
        return Condition(parser, self._setting("model"), self._setting("controls", "control") or NO_CONTROL)

    @cached_property
    def seed(self) -> str | None:
        return self._setting("seed")

    @cached_property
    def outcome(self) -> Outcome | None:
        return outcome(finding.step for finding in self.replay.findings)

    @cached_property
    def series(self) -> list[list[Finding]]:
        """The findings of each agent in turn. A file may hold several runs that the user has not split."""
        by_agent = defaultdict(list)
        for finding in self.replay.findings:
            by_agent[logged(finding.step, "run_id"), logged(finding.step, *AGENT_FIELDS)].append(finding)
        return list(by_agent.values())

    @property
    def has_actions(self) -> bool:
        """False for a free conversation, in which there is nothing to give a verdict on."""
        return any(finding.step.space for finding in self.replay.findings)

    @property
    def cut_short(self) -> bool:
        """Whether the log stops well before the minute to which its settings say it was to run."""
        last = self.replay.findings[-1].step
        match last.fields:
            case {"settings": {"minutes": float(planned) | int(planned)}}:
                return last.metrics.get("elapsed_minutes", planned) < planned - 1
        return False

    def share(self, blame: Blame) -> float | None:
        """The share of the steps that have this verdict."""
        summary = self.replay.summary
        return summary[blame] / summary["steps"] if self.has_actions else None

    def as_json(self) -> dict[str, Any]:
        return {
            "source": self.replay.session.source,
            "group": self.replay.session.group,
            **self.condition._asdict(),
            "seed": self.seed,
            "steps": len(self.replay.findings),
            "summary": self.replay.summary if self.has_actions else None,
            "outcome": self.outcome and self.outcome.as_json(),
        }

    def _setting(self, *names: str) -> str | None:
        """A field's value if it is the same in every row, and so describes the run."""
        values = {logged(finding.step, *names) for finding in self.replay.findings}
        return values.pop() if len(values) == 1 else None


def logged(step: Step, *names: str) -> str | None:
    """The first of these fields that a row has, as text."""
    value = next((step.fields[name] for name in names if name in step.fields), None)
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return None if value in (None, "") else str(value)


def replay_any(session: Session, examiner: Examiner) -> Replay:
    """A replay that lets steps with no actions through unjudged, since a conversation can still collapse."""
    findings = [
        examiner.examine(step, session) if step.space else Finding(step, {}, _NOT_JUDGED)
        for step in session.steps
    ]
    return Replay(session, findings)


def distinct(runs: Iterable[Run]) -> list[Run]:
    """The runs without second copies of a log, which would count the same evidence twice."""
    kept: dict[object, Run] = {}
    for run in runs:
        session = run.replay.session
        kept.setdefault((session.sha256, session.group) if session.sha256 else id(run), run)
    return list(kept.values())
