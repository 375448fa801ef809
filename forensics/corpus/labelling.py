"""A user's word on what a step meant."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from forensics.attribution import Examiner
from forensics.attribution.explain import HARNESS_FAULTS, MODEL_FAULTS
from forensics.corpus.cases import Case
from forensics.corpus.store import save_label
from forensics.records import Blame, Finding, InputError, Label, Mask, Session, Verdict
from forensics.records.labels import label_key

_MOST_ANSWERS = 12
_NO_SINGLE_ACTION = (
    *(Label(fault="model", kind=kind) for kind in MODEL_FAULTS),
    *(Label(fault="harness", kind=kind) for kind in HARNESS_FAULTS),
    Label(kind="unclear"),
)


def label_of(verdict: Verdict) -> Label | None:
    """The label that says what a verdict says; None if the verdict says nothing about the reply."""
    if verdict.intended is not None:
        return Label(verdict.intended, kind=verdict.kind, arguments=verdict.intended_arguments)
    if verdict.blame is Blame.UNDECIDED:
        return None
    return next((label for label in _NO_SINGLE_ACTION if label.kind == verdict.kind), None)


def possible_labels(finding: Finding) -> list[Label]:
    """Each action, the call as it ran, each way of choosing none, and last of all "truly ambiguous"."""
    verdict, space = finding.verdict, finding.step.space
    names = (space.names or _answers_seen(finding)) if space else ()
    actions = [(name == verdict.intended and label_of(verdict)) or Label(name) for name in names]
    if verdict.kind == "arguments_changed":
        as_it_ran = Label(verdict.intended, arguments=verdict.executed_arguments)
        actions.insert(names.index(verdict.intended) + 1, as_it_ran)
    only_for_tools = () if space and space.takes_calls else ("invalid_arguments", "no_call")
    return [*actions, *(label for label in _NO_SINGLE_ACTION if label.kind not in only_for_tools)]


def _answers_seen(finding: Finding) -> tuple[str, ...]:
    readings = finding.readings.values()
    passed_over = (name for reading in readings for _, name, _ in reversed(reading.passed_over))
    seen = (
        finding.verdict.intended,
        finding.verdict.executed,
        *(one.action for one in readings),
        *passed_over,
    )
    return tuple(dict.fromkeys(filter(None, seen)))[:_MOST_ANSWERS]


@dataclass(frozen=True)
class Labeller:
    """Saves labels to a corpus, and has an examiner go by them from then on."""

    corpus: Path
    examiner: Examiner
    mask: Mask = field(default_factory=Mask)

    def settle(self, session: Session, finding: Finding, label: Label) -> None:
        if finding.step.lost is not None:
            raise InputError("This step's reply was lost, so there is nothing to label.")
        case = Case.of(self.mask.finding(finding), self.mask.session(session))
        arguments = self.mask.arguments(label.arguments, finding.step)
        masked = replace(label, intended=self.mask.name(label.intended, finding.step), arguments=arguments)
        save_label(self.corpus, case.settled(masked))
        self.examiner.labels.by_text[label_key(finding.step)] = label
