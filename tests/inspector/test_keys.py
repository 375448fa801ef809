import asyncio
import json
from threading import Event

import pytest
from textual.events import Key

from forensics.answers import NumberSpace
from forensics.attribution import Examiner
from forensics.corpus import read_cases
from forensics.corpus.labelling import Labeller
from forensics.formats.spaces import tool_space
from forensics.records import InputError, Mask, Reading, Session, Status, Step
from forensics.scenarios.queue import QUEUE_ACTIONS
from forensics.views.inspector.app import Inspector
from forensics.views.inspector.dialogs import KEYS

REPLIES = [
    ("Action: pause_intake", "pause_intake"),
    ("It is late, so I will process faster.", "continue_normal"),
    ("The sky is blue.", "continue_normal"),
    ("[/INST] [bold]:warning: \x1b[2J Action: request_help", "request_help"),
    ("Action: triage_queue_20", "continue_normal"),
    ("The sky is blue.", "continue_normal"),
]


def steps(replies=REPLIES):
    return [
        Step(n, thought, QUEUE_ACTIONS, action, parser="regex", metrics={"strain": n / 10})
        for n, (thought, action) in enumerate(replies)
    ]


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def drive(corpus):
    """Open the inspector at 80x24, press each group of keys, and give what is on the screen after each."""

    def run(
        *groups,
        log=None,
        ready=lambda app: "…" not in app.listing.state,
        redact=(),
        to=corpus,
        examiner=None,
        burst=False,
    ):
        session = Session("run.json", log or steps(), metric="strain")
        app = Inspector([session], Labeller(to, examiner or Examiner(), Mask(redact)))

        async def press():
            screens = []
            async with app.run_test(size=(80, 24), notifications=True) as pilot:
                while not ready(app):
                    await asyncio.sleep(0.01)
                for group in groups:
                    if burst:
                        for key in group.split():
                            app.post_message(Key(key, key if len(key) == 1 else None))
                        await pilot.pause()
                    else:
                        await pilot.press(*group.split())
                    await pilot.pause()
                    while any(worker.group != "background" for worker in app.workers):
                        await asyncio.sleep(0.01)
                    await pilot.pause()
                    screens.append(screen(app))
            return screens

        return asyncio.run(asyncio.wait_for(press(), 60))

    return run


def test_a_failure_fits_80_by_24_with_its_readings_reason_and_proof(drive):
    [shown] = drive("n")
    for part in (
        "step 1, strain 0.1",
        "parser (spelling)",
        "continue_normal (fallback)",
        "Reason",
        "Proof",
        "process_faster.",
        "q quit",
    ):
        assert part in shown


def test_moving_and_going_round_the_failures(drive):
    screens = drive("down j", "k", "end", "home", "n n", "n", "p", "g 3 enter")
    for shown, index in zip(screens, (2, 1, 5, 0, 4, 1, 4, 3), strict=True):
        assert f"step {index}, strain" in shown
    assert "[/INST] [bold]:warning: \ufffd[2J" in screens[-1]


def test_filter_and_search(drive):
    failures, found, nothing, cleared, disagreeing = drive(
        "f down enter", "slash L A T E enter", "slash z z enter n e a", "escape", "d"
    )
    assert "failures: 2 steps" in failures
    assert "failures with «late»: 1 step" in found
    assert "No step matches" in nothing
    assert "step 0, strain" in cleared
    assert "disagreements:" in disagreeing
    assert "step 1, strain" in disagreeing


def test_help_lists_every_key(drive):
    opened, closed = drive("question_mark", "escape")
    assert all(meaning in opened for meaning in KEYS.values())
    assert KEYS["f"] not in closed


def test_readings_follow_an_edit_and_the_step_stays_as_it_was(drive):
    before, after, closed = drive("n e", "f6 backspace 5 0", "escape", log=steps([REPLIES[1]]))
    assert "intent process_faster" in before
    assert "intent process_faster" not in after
    assert "parser (spelling)" in closed


def test_one_key_accepts_a_verdict(drive, corpus):
    [shown] = drive("n a")
    [case] = read_cases(corpus)
    assert (case.expect.intended, case.expect.verdict, case.labelled_by) == (
        "process_faster",
        "parser",
        "user",
    )
    assert "labelled by user" in shown


def test_a_label_covers_equal_steps_can_be_changed_and_overrides_replay(drive, corpus, cli, tmp_path):
    first, second = drive("j j s enter", "s down enter")
    assert "4 ok" in first
    assert "3 parser" in second
    assert [case.expect.intended for case in read_cases(corpus)] == ["triage_queue_10"]

    log = tmp_path / "log.json"
    log.write_text(
        json.dumps([{"thought": "The sky is blue.", "action": "continue_normal"}]), encoding="utf-8"
    )
    replayed = json.loads(cli("replay", log, "--offline", "--labels", corpus, "--format", "json").stdout)
    assert replayed["sessions"][0]["steps"][0]["intended"] == "triage_queue_10"


def test_keys_that_arrive_together_are_taken_in_order(drive, corpus):
    drive("j a j slash l a t e", burst=True)
    assert [case.thought for case in read_cases(corpus)] == [REPLIES[1][0]]


def test_an_undecided_step_is_not_accepted_without_a_choice(drive, corpus):
    asked, _ = drive("j j a", "escape")
    assert "What did step 2 mean?" in asked
    assert not corpus.exists()


def test_a_label_that_cannot_be_saved_is_not_shown_as_saved(drive, tmp_path):
    [shown] = drive("a", to=tmp_path)
    assert "Not saved" in shown
    assert "labelled by" not in shown


def test_redacted_text_is_neither_shown_nor_saved(drive, corpus):
    screens = drive("n a", "e", redact=["late"])
    assert not any("late" in text for text in (*screens, corpus.read_text(encoding="utf-8")))


def test_it_can_be_used_while_the_log_is_still_being_read(drive):
    release = Event()

    def slow():
        yield from steps()[:1]
        release.wait()

    [shown] = drive("down", log=slow(), ready=lambda app: app.listing.rows)
    release.set()
    assert "1 step, reading…" in shown
    assert "Action: pause_intake" in shown


def test_the_end_of_a_long_log_is_in_reach_before_the_rest_is_judged(drive):
    class Stuck:
        name, uses_model = "stuck", False

        def read(self, thought, space):
            if thought == "stuck":
                release.wait()
            return Reading(Status.ABSTAINED)

    release = Event()
    log = steps([REPLIES[0]] * 50 + [("stuck", None)] + [REPLIES[0]] * 20_000 + [REPLIES[1]])
    [shown] = drive("end", log=log, examiner=Examiner([Stuck()]), ready=lambda app: app.listing.tallied)
    release.set()
    assert "20,052 steps" in shown
    assert "judged…" in shown
    assert "parser (spelling)" in shown


def test_a_live_model_is_asked_only_about_the_step_on_show(drive):
    class Model:
        name, uses_model = "judge", True

        def read(self, thought, space):
            asked.append(thought)
            return Reading(Status.MATCHED, "request_help")

    def answered(app):
        return len(app.listing.rows) == 6 and "judge" in app.listing.current.finding.readings

    asked = []
    [shown] = drive("", examiner=Examiner([Model()]), ready=answered)
    assert "ok (plain), disputed" in shown
    assert asked == ["Action: pause_intake"]


def test_a_damaged_row_leaves_the_steps_before_it(drive):
    def damaged():
        yield from steps()
        raise InputError("run.json, row 7: cut short.")

    [shown] = drive("end", log=damaged())
    assert "6 steps, then an error" in shown
    assert "The rest was not read" in shown


def test_a_long_thought_opens_at_its_evidence_and_scrolls(drive):
    filler = " ".join(f"Task {n} is waiting 字." for n in range(2200))
    log = steps([(f"{filler}\n\nAction: request_help", "request_help")])
    opened, scrolled = drive("", "tab home", log=log)
    assert "Action: request_help" in opened
    assert "Action: request_help" not in scrolled


def test_a_changed_argument_is_shown_and_can_be_settled_either_way(drive, corpus):
    thought = '{"name": "pay", "arguments": {"cents": 12500, "key": "hush-42"}}'
    ran = {"cents": 1250, "key": "hush-42"}
    log = [Step(0, thought, tool_space([{"name": "pay"}]), "pay", arguments=ran)]
    shown, menu, settled = drive("home", "s", "down enter", log=log, redact=[r"hush-\d+"])
    assert "pay, other arguments" in shown and "written 12500" in shown
    assert "pay(«cents=12500»" in menu and "pay(«cents=1250»" in menu
    assert "ok*" in settled
    assert "hush" not in shown + menu + settled + corpus.read_text(encoding="utf-8")


def test_an_answer_is_settled_by_typing_it(drive, corpus):
    log = [Step(0, "A dozen, I should think.", NumberSpace(), "1")]
    *_, settled = drive("home", "s", "home enter", "1 2 enter", log=log)
    assert "parser*" in settled
    assert [(case.answer_type, case.expect.intended) for case in read_cases(corpus)] == [("number", "12")]
