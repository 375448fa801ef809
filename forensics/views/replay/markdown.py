"""A replay as Markdown, to paste into an issue or a pull request."""

from collections.abc import Iterator, Sequence

from forensics.records import Blame, Finding, Session
from forensics.views.replay import wording
from forensics.views.replay.digest import Digest
from forensics.views.text import markdown_cell, markdown_table


def page(digest: Digest) -> str:
    return "\n\n".join(_blocks(digest)) + "\n"


def _blocks(digest: Digest) -> Iterator[str]:
    sessions = [part.session for part in digest.parts]
    title, *mappings = map(markdown_cell, wording.provenance(sessions))
    yield f"# Replay of {title}"
    yield from mappings
    yield f"**{markdown_cell(wording.answer(digest.tally))}**"
    yield from map(markdown_cell, wording.caveats(digest))
    yield markdown_table(
        ["Session", "Steps", *Blame],
        [
            [part.session.name, part.blames.total(), *(part.blames[blame] for blame in Blame)]
            for part in digest.parts
        ],
    )
    yield markdown_table(["Parser", "Steps read as the verdict did", "Remarks"], wording.parser_rows(digest))
    if notes := wording.notes(digest.tally):
        yield f"Steps with notes: {markdown_cell(notes)}"
    if digest.keep_all:
        yield "## Every step"
        for session, finding in digest.every_step:
            yield from _card(session, finding, sessions)
        return
    for group in digest.groups():
        yield f"## {markdown_cell(wording.group_title(group))}"
        for session, finding in group.examples:
            yield from _card(session, finding, sessions)
    if advice := [f"- {goal}: `{command}`" for goal, command in wording.next_steps(digest)]:
        yield "\n".join(advice)


def _card(session: Session, finding: Finding, sessions: Sequence[Session]) -> Iterator[str]:
    verdict = finding.verdict
    yield f"### {markdown_cell(wording.step_title(session, finding, sessions))}"
    for label, text in wording.quotations(finding):
        yield f"> {label}: {markdown_cell(text.plain)}"
    rows = [
        ("meant", verdict.intended),
        ("ran", wording.what_ran(finding)),
        *((", ".join(parsers), reading) for reading, parsers in wording.readings(finding).items()),
        *wording.details(finding),
    ]
    yield markdown_table(["verdict", f"{verdict.blame} ({verdict.kind})"], [row for row in rows if row[1]])
