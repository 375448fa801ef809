"""A replay on a terminal, answer first. Nothing depends on colour, and nothing is cut to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from math import ceil

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from forensics.records import Blame, Finding, Session
from forensics.records.words import plural
from forensics.views.replay import wording
from forensics.views.replay.digest import Digest
from forensics.views.text import VERDICT_MARKS, VERDICT_STYLES, one_line
from forensics.views.timeline import Timeline

MOST_WIDTH = 100


@dataclass
class _Hanging:
    """A paragraph that wraps beside its label, or goes beneath a label that leaves it too little room."""

    label: Text
    body: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, label = min(options.max_width, MOST_WIDTH), self.label
        longest_word = max(map(cell_len, self.body.plain.split()), default=0)
        if label.cell_len + min(longest_word, width // 2) > width or label.cell_len > width * 3 // 4:
            yield _trimmed(label)
            label = Text(" " * min(label.cell_len, 15, max(width - longest_word, 4)))
        for line in self.body.wrap(console, max(width - label.cell_len, 1), overflow="fold"):
            yield _trimmed(Text.assemble(label, line))
            label = Text(" " * label.cell_len)


@dataclass
class _Captioned:
    timeline: Timeline
    indent: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(min(options.max_width, MOST_WIDTH) - len(self.indent), 1)
        crowding = self.timeline.steps / width
        scale = f", about {ceil(crowding):,} to a column" if crowding > 1 else ""
        yield _line(self.timeline.caption + scale, "dim", self.indent)
        for line in self.timeline.lines(width, ascii_only=options.ascii_only):
            yield Text.assemble(self.indent, line)


def _trimmed(line: Text) -> Text:
    line = line.copy()
    line.rstrip()
    return line


def _line(body: str | Text, style: str = "", label: str = "") -> _Hanging:
    return _Hanging(Text(label, "dim"), Text(body, style) if isinstance(body, str) else body)


def _padded(cells: Sequence[str]) -> list[str]:
    width = max(map(cell_len, cells))
    return [cell + " " * (width - cell_len(cell) + 2) for cell in cells]


def page(digest: Digest) -> RenderableType:
    sessions = [part.session for part in digest.parts]
    sections: list[list[RenderableType]] = [
        [_line(line, "dim") for line in wording.provenance(sessions)],
        [_line(wording.answer(digest.tally), "bold"), *map(_line, wording.caveats(digest))],
        list(_parsers(digest)),
        list(_timelines(digest, sessions)) if digest.tally.steps > 1 else [],
        list(_kinds(digest)),
        *(_every_step if digest.keep_all else _groups)(digest, sessions),
        list(_footer(digest)),
    ]
    return Group(*[line for section in sections if section for line in (*section, "")][:-1])


def _parsers(digest: Digest) -> Iterator[RenderableType]:
    names, scores, remarks = zip(*wording.parser_rows(digest), strict=True)
    yield _line("Steps read as the verdict did", "bold")
    for name, score, remark in zip(_padded(names), _padded(scores), remarks, strict=True):
        yield _Hanging(Text(f"  {name}{score}"), Text(remark, "dim"))


def _timelines(digest: Digest, sessions: Sequence[Session]) -> Iterator[RenderableType]:
    marked = [blame for blame in Blame if blame is not Blame.OK and digest.tally.blames[blame]]
    legend = ", ".join(f"{VERDICT_MARKS[blame]} {blame}" for blame in marked)
    yield _line(Text.assemble(("Timeline", "bold"), (f" ({legend})" if legend else "", "dim")))
    for part in digest.shown_parts:
        if len(sessions) > 1:
            counts = ", ".join(f"{part.blames[blame]:,} {blame}" for blame in Blame if part.blames[blame])
            yield _line(f"{wording.short_name(part.session, sessions)}: {counts}", label="  ")
        yield _Captioned(part.timeline, " " * (4 if len(sessions) > 1 else 2))
    if hidden := len(digest.parts) - len(digest.shown_parts):
        yield _line(f"and {plural(hidden, 'more session')}, which --all shows", "dim", "  ")


def _kinds(digest: Digest) -> Iterator[RenderableType]:
    """An overview, where there are more kinds than the examples below show at a glance."""
    if len(digest.groups()) > 2 or (digest.keep_all and digest.groups()):
        yield _line("Kinds", "bold")
        for blame, kinds in wording.kinds(digest).items():
            yield _Hanging(Text(f"  {blame:11}", VERDICT_STYLES[blame]), Text(kinds))


def _groups(digest: Digest, sessions: Sequence[Session]) -> Iterator[list[RenderableType]]:
    for group in digest.groups():
        heading = [_line(wording.group_title(group), VERDICT_STYLES[group.blame])]
        for session, finding in group.examples:
            title = _line(wording.step_title(session, finding, sessions), "bold", "  ")
            yield [*heading, title, *_card(finding)]
            heading = []


def _every_step(digest: Digest, sessions: Sequence[Session]) -> Iterator[list[RenderableType]]:
    for session, finding in digest.every_step:
        verdict = finding.verdict
        title = Text.assemble(
            (wording.step_title(session, finding, sessions) + ": ", "bold"),
            (one_line(f"{verdict.blame} ({verdict.kind})"), VERDICT_STYLES[verdict.blame]),
        )
        yield [_line(title), *_card(finding)]


def _card(finding: Finding) -> Iterator[RenderableType]:
    verdict = finding.verdict
    yield from starmap(_field, wording.quotations(finding))
    if verdict.intended is not None:
        yield _field("meant", Text(one_line(verdict.intended), "green"))
    yield _field("ran", Text(wording.what_ran(finding), "red" if finding.failed else ""))
    readings, label = wording.readings(finding), "read as"
    for reading, parsers in zip(_padded(list(readings)), readings.values(), strict=True):
        yield _Hanging(Text.assemble((f"    {label:9}", "dim"), reading), Text(", ".join(parsers), "dim"))
        label = ""
    yield from starmap(_field, wording.details(finding))


def _field(label: str, body: str | Text) -> _Hanging:
    return _line(body, label=f"    {label:9}")


def _footer(digest: Digest) -> Iterator[RenderableType]:
    if notes := wording.notes(digest.tally):
        yield _line(notes, label="Steps with notes: ")
    if advice := {f"{goal}:": command for goal, command in wording.next_steps(digest)}:
        for goal, command in zip(_padded(list(advice)), advice.values(), strict=True):
            yield _line(command, label=goal)
