"""The full-screen inspector: what its keys do, and what goes on behind the screen."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App
from textual.binding import Binding, BindingType
from textual.events import Event, InputEvent, Print

from forensics.corpus.settling import Settler, label_of, possible_labels
from forensics.parsers import OFFLINE, load_parser
from forensics.parsers.panel import is_live
from forensics.records import Finding, ForensicsError, Label, Session
from forensics.views.inspector.background import in_batches, in_thread
from forensics.views.inspector.board import Board
from forensics.views.inspector.dialogs import Choice, Help, Question, Scratchpad
from forensics.views.inspector.listing import FILTERS, Listing, Row
from forensics.views.text import one_line

_YIELD_SECONDS = 0.15
"""Reading and drawing share one interpreter, so reading rests this long after a key."""


class Inspector(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "failure(False)"),
        Binding("p,N", "failure(True)"),
        Binding("g", "go_to"),
        Binding("f", "filter"),
        Binding("d", "disagreements"),
        Binding("slash", "search"),
        Binding("escape", "show_all"),
        Binding("e", "edit"),
        Binding("a", "accept"),
        Binding("s", "settle"),
        Binding("question_mark,f1", "help"),
        Binding("q,ctrl+c", "quit"),
    ]

    def __init__(self, sessions: Iterable[Session], settler: Settler) -> None:
        """`sessions` is first iterated in the background."""
        super().__init__()
        self.listing = Listing(settler.mask)
        self.failure: Exception | None = None
        """What stopped the log from being read to its end."""
        self._sessions, self._settler = sessions, settler
        # A live model is asked only about the step on show, or one slow reply would hold up the whole list.
        self._thorough = settler.examiner
        self._quick = replace(self._thorough, parsers=[p for p in self._thorough.parsers if not is_live(p)])
        self._board = Board(self.listing, self._thorough.labels)
        self._moved, self._last_key = asyncio.Event(), 0.0

    def get_default_screen(self) -> Board:
        return self._board

    def on_mount(self) -> None:
        self.begin_capture_print(self, stdout=False)
        self.call_after_refresh(self._read_log)
        if any(map(is_live, self._thorough.parsers)):
            self._ask_models()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, InputEvent):
            self._last_key = time.monotonic()
        await super().on_event(event)

    def on_print(self, event: Print) -> None:
        """Warnings would be lost behind the screen."""
        if warning := Text.from_ansi(event.text).plain.strip():
            self._tell(warning, seconds=10)

    def on_step_list_moved(self) -> None:
        self._draw()

    def action_failure(self, backwards: bool) -> None:
        if not self.listing.seek(lambda row: row.finding.failed, backwards=backwards):
            self._tell("No failure is listed.")
        self._draw()

    @work
    async def action_go_to(self) -> None:
        if answer := await self.push_screen_wait(Question("Go to step")):
            if not self.listing.go_to(answer.strip()):
                self._tell(f"Step {answer} is not listed.")
            self._draw()

    @work
    async def action_filter(self) -> None:
        choice = Choice("Show", [(name, name) for name in FILTERS], self.listing.filter)
        if name := await self.push_screen_wait(choice):
            self._narrow(name, self.listing.search)

    def action_disagreements(self) -> None:
        name = "all" if self.listing.filter == "disagreements" else "disagreements"
        self._narrow(name, self.listing.search)

    @work
    async def action_search(self) -> None:
        if (text := await self.push_screen_wait(Question("Search"))) is not None:
            self._narrow(self.listing.filter, text)

    def action_show_all(self) -> None:
        self._narrow("all", "")

    def action_help(self) -> None:
        self.push_screen(Help("Keys"))

    def action_edit(self) -> None:
        if (row := self.listing.current) and (step := row.finding.step).space:
            parsers = {one.name: one for one in (*map(load_parser, OFFLINE), *self._quick.parsers)}
            offline = [parser for parser in parsers.values() if not parser.uses_model]
            self.push_screen(Scratchpad(self.listing.mask(step.judged_text), step.space, offline))

    @work
    async def action_accept(self) -> None:
        if row := self.listing.current:
            await self._settle(row, label_of(row.finding.verdict) or await self._ask_label(row.finding))

    @work
    async def action_settle(self) -> None:
        if row := self.listing.current:
            await self._settle(row, await self._ask_label(row.finding))

    async def _ask_label(self, finding: Finding) -> Label | None:
        options = [(_wording(label), label) for label in possible_labels(finding)]
        heading = f"What did step {finding.step.index} mean?"
        return await self.push_screen_wait(Choice(heading, options, label_of(finding.verdict)))

    async def _settle(self, row: Row, label: Label | None) -> None:
        if label is None:
            return
        try:
            await asyncio.to_thread(self._settler.settle, *row, label)  # Quitting waits for this one.
        except ForensicsError as error:
            self._tell(f"Not saved. {error}", seconds=10)
            return
        self._tell(f"Saved to {self._settler.corpus}: {_wording(label)}")
        self.listing.revise(await in_thread(partial(self._examine_again, row.finding.step.judged_text)))
        self._draw()

    def _examine_again(self, text: str) -> dict[int, Finding]:
        """A label covers every step with the same text."""
        return {
            at: self._quick.examine(finding.step, session)
            for at, (session, finding) in enumerate(self.listing.rows)
            if finding.step.judged_text == text
        }

    @work(group="background")
    async def _read_log(self) -> None:
        async for batch in in_batches(self._rows()):
            self.listing.extend(batch)
            self._draw(follow=False)
            while time.monotonic() < self._last_key + _YIELD_SECONDS:
                await asyncio.sleep(_YIELD_SECONDS)
        self.listing.state = "then an error" if self.failure else ""
        self._draw(follow=False)
        if not self.listing.rows:
            self.exit()
        elif self.failure:
            self._tell(f"The rest was not read. {self.failure}", seconds=30)

    def _rows(self) -> Iterator[Row]:
        try:
            for session in self._sessions:
                yield from (Row(session, finding) for finding in self._quick.stream(session))
        except Exception as error:  # The caller raises it, once the terminal is back to normal.
            self.failure = error

    @work(group="background")
    async def _ask_models(self) -> None:
        names = {parser.name for parser in self._thorough.parsers}
        while await self._moved.wait():
            self._moved.clear()
            row, at = self.listing.current, self.listing.position
            if row and not names <= row.finding.readings.keys():
                finding = await in_thread(partial(self._thorough.examine, row.finding.step, row.session))
                if self.listing.rows[at] is row:  # Else it was settled meanwhile.
                    self.listing.revise({at: finding})
                    self._draw(follow=False)

    def _narrow(self, filter: str, search: str) -> None:
        self.listing.narrow(filter, search)
        self._draw()

    def _draw(self, *, follow: bool = True) -> None:
        self._board.draw(follow=follow)
        self._moved.set()

    def _tell(self, message: str, seconds: float = 2) -> None:
        self.notify(one_line(message, 400), timeout=seconds, markup=False)


def _wording(label: Label) -> str:
    if label.intended is not None:
        return label.intended
    return f"no single action: {label.kind} ({label.fault})" if label.fault else "truly ambiguous"
