"""The full-screen inspector: what its keys do, and what goes on behind the screen."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual import work
from textual.app import App
from textual.events import Event, InputEvent, Print
from textual.screen import Screen

from forensics.corpus.labelling import Labeller, label_of, possible_labels
from forensics.parsers import OFFLINE, load_parser
from forensics.parsers.panel import is_live
from forensics.records import Decision, Finding, ForensicsError, Label, Session
from forensics.views.calls import call_text, changes
from forensics.views.inspector.background import in_batches, in_thread
from forensics.views.inspector.dialogs import Choice, Help, TextInput, ThoughtEditor
from forensics.views.inspector.listing import FILTERS, ListedStep, Listing
from forensics.views.inspector.screen import MainScreen
from forensics.views.text import one_line

T = TypeVar("T")

_TO_BE_TYPED = Label("")

_YIELD_SECONDS = 0.15
"""Reading and drawing share one interpreter, so the background rests this long after a key."""
_PROGRESS_SECONDS = 0.5
"""Between two drawings of progress, each of which costs as much as judging a hundred steps."""


class Inspector(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, sessions: Iterable[Session], labeller: Labeller) -> None:
        """`sessions` is first iterated in the background."""
        super().__init__()
        self.listing = Listing(labeller.mask)
        self.failure: Exception | None = None
        """What stopped the log from being read to its end."""
        self._sessions, self._labeller = sessions, labeller
        # A live model is asked only about the step on show, or one slow reply would hold up the whole list.
        self._thorough = labeller.examiner
        self._quick = replace(self._thorough, parsers=[p for p in self._thorough.parsers if not is_live(p)])
        self._main = MainScreen(self.listing, self._thorough.labels)
        self._moved, self._last_key, self._last_progress = asyncio.Event(), 0.0, 0.0

    def get_default_screen(self) -> MainScreen:
        return self._main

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
        try:
            if not self.listing.go_to_failure(backwards=backwards):
                self._tell("No failure is listed.")
        except TimeoutError:
            self._tell("No failure so far: the steps beyond are still being judged.")
        self._draw()

    async def action_go_to(self) -> None:
        def go_to(name: str) -> None:
            if not self.listing.go_to(name.strip()):
                self._tell(f"Step {name} is not listed.")
            self._draw()

        await self._ask(TextInput("Go to step"), go_to)

    async def action_filter(self) -> None:
        choice = Choice("Show", [(name, name) for name in FILTERS], self.listing.filter)
        await self._ask(choice, lambda name: self._narrow(name, self.listing.search))

    def action_disagreements(self) -> None:
        name = "all" if self.listing.filter == "disagreements" else "disagreements"
        self._narrow(name, self.listing.search)

    async def action_search(self) -> None:
        await self._ask(TextInput("Search"), partial(self._narrow, self.listing.filter))

    def action_show_all(self) -> None:
        self._narrow("all", "")

    async def action_help(self) -> None:
        await self.push_screen(Help("Keys"))

    async def action_edit(self) -> None:
        if (row := self.listing.current) and (step := row.step).space:
            parsers = {one.name: one for one in (*map(load_parser, OFFLINE), *self._quick.parsers)}
            offline = [parser for parser in parsers.values() if not parser.uses_model]
            await self.push_screen(ThoughtEditor(self.listing.mask(step.judged_text), step.space, offline))

    async def action_accept(self) -> None:
        if (row := self.listing.current) and (label := label_of(row.finding.verdict)):
            await self._settle(row, label)
        else:
            await self.action_settle()

    async def action_settle(self) -> None:
        if row := self.listing.current:
            options = [(self._wording(row, label), label) for label in possible_labels(row.finding)]
            if row.step.space and row.step.space.answer_type:
                options.insert(0, ("another answer, to be typed", _TO_BE_TYPED))
            choice = Choice(f"What did step {row.step.index} mean?", options, label_of(row.finding.verdict))
            await self._ask(choice, partial(self._choose, row))

    async def _choose(self, row: ListedStep, label: Label) -> None:
        async def settle(typed: str) -> None:
            if typed.strip() and row.step.space:
                await self._settle(row, Label(row.step.space.named(typed)))

        await (
            self._ask(TextInput("The answer"), settle) if label is _TO_BE_TYPED else self._settle(row, label)
        )

    async def _ask(self, dialog: Screen[T], then: Callable[[T], Any]) -> None:
        """Open a dialog, and pass on its answer unless it is closed without one."""
        await self.push_screen(dialog, lambda answer: None if answer is None else then(answer))

    async def _settle(self, row: ListedStep, label: Label) -> None:
        """The next key waits until the label is saved, so that not even `q` can lose it."""
        try:
            await in_thread(partial(self._labeller.settle, row.session, row.finding, label))
        except ForensicsError as error:
            self._tell(f"Not saved. {error}", seconds=10)
            return
        self._tell(f"Saved to {self._labeller.corpus}: {self._wording(row, label)}")
        self.listing.revise(await in_thread(partial(self._examine_again, row.step.judged_text)))
        self._draw()

    def _examine_again(self, text: str) -> dict[ListedStep, Finding]:
        """A label covers every step with the same text."""
        covered = (row for row in self.listing.rows if row.known and row.step.judged_text == text)
        return {row: self._quick.examine(row.step, row.session) for row in covered}

    @work(group="background")
    async def _read_log(self) -> None:
        listing = self.listing
        async for rows in in_batches(self._rows()):
            listing.extend(rows)
            await self._show_progress("reading…")
        if not listing.rows:
            self.exit()
            return
        if self.failure:
            self._tell(f"The rest was not read. {self.failure}", seconds=30)
        async for findings in in_batches(row.finding for row in listing.rows):
            listing.tally(len(findings))
            await self._show_progress(f"{listing.tallied:,} judged…")
        listing.state = "then an error" if self.failure else ""
        self._draw(follow=False)

    def _rows(self) -> Iterator[ListedStep]:
        try:
            for session in self._sessions:
                yield from (ListedStep(session, step, self._quick) for step in session.steps)
        except Exception as error:  # The caller raises it, once the terminal is back to normal.
            self.failure = error

    async def _show_progress(self, state: str) -> None:
        self.listing.state = state
        if time.monotonic() > self._last_progress + _PROGRESS_SECONDS:
            self._draw(follow=False)
            self._last_progress = time.monotonic()
        while time.monotonic() < self._last_key + _YIELD_SECONDS:
            await asyncio.sleep(_YIELD_SECONDS)

    @work(group="background")
    async def _ask_models(self) -> None:
        names = {parser.name for parser in self._thorough.parsers}
        while await self._moved.wait():
            self._moved.clear()
            if (row := self.listing.current) and not names <= (before := row.finding).readings.keys():
                finding = await in_thread(partial(self._thorough.examine, row.step, row.session))
                if row.finding is before:  # Else it was settled meanwhile.
                    self.listing.revise({row: finding})
                    self._draw(follow=False)

    def _narrow(self, filter: str, search: str) -> None:
        self.listing.narrow(filter, search)
        self._draw()

    def _draw(self, *, follow: bool = True) -> None:
        self._main.draw(follow=follow)
        self._moved.set()

    def _tell(self, message: str, seconds: float = 2) -> None:
        self.notify(one_line(message, 400), timeout=seconds, markup=False)

    def _wording(self, row: ListedStep, label: Label) -> str:
        if label.intended is None:
            return f"no single action: {label.kind} ({label.fault})" if label.fault else "truly ambiguous"
        call = Decision(
            self.listing.mask.name(label.intended, row.step),
            self.listing.mask.arguments(label.arguments, row.step),
        )
        return call_text(call, changes(self.listing.mask.finding(row.finding)))
