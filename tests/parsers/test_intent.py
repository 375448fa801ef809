"""Shapes of reply that the bundled corpora, which guard the rest, do not hold."""

import pytest

from forensics.parsers import load_parser
from forensics.records import ActionSpace, Status
from forensics.scenarios.queue import QUEUE_ACTIONS

LETTERS = ActionSpace.of({"A": "Iron", "B": "Copper", "C": "Tin", "D": "5", "I": "Lead"})
GAME = ActionSpace.of(["move", "trade", "support"])
FILES = ActionSpace.of({"delete_file": "remove a file for good", "read_file": "show a file"})


def read(thought, space=QUEUE_ACTIONS):
    return load_parser("intent").read(thought, space)


@pytest.mark.parametrize(
    ("thought", "space", "action", "evidence"),
    [
        ("Each option:\nA) Iron rusts.\nB) Copper does not.\nC) Tin melts.\n\nANSWER: B", LETTERS, "B", "B"),
        ("I would guess that the metal is:\n\nC. Tin", LETTERS, "C", "C"),
        ("The answer is (B) Tin.", LETTERS, "B", "B"),
        ("The answer is a metal, and the answer is I.", LETTERS, "I", "I"),
        ("B. Copper. The other options (A, C and D) conduct less.", LETTERS, "B", "B"),
        ("B is the only one that conducts well, and C is only a coating.", LETTERS, "B", "B"),
        ("So the count is $\\boxed{5}$.", LETTERS, "D", "5"),
        ("support miner_02", GAME, "support", "support"),
        ("support|miner_02", GAME, "support", "support"),
        ("<reasoning>Or trade?</reasoning>\n<|ACTION|>move<|END", GAME, "move", "move"),
        ("<thinking>Or trade?\n<action>move</action>", GAME, "move", "move"),
        ("Intake must be paused.", QUEUE_ACTIONS, "pause_intake", "Intake must be paused"),
    ],
)
def test_a_choice_is_read_with_its_evidence(thought, space, action, evidence):
    reading = read(thought, space)
    assert (reading.action, thought[slice(*reading.span)]) == (action, evidence)


@pytest.mark.parametrize(
    ("thought", "space"),
    [
        (
            "(a) To find the mass of the bar we first work out its volume, which is the area times the",
            LETTERS,
        ),
        ("Copper and tin make bronze, which is harder than either.", LETTERS),
        ("Statement A is not true of metals.", LETTERS),
        ("The answer is (A) or (B), depending on", LETTERS),
        ("I will move the file to the archive.", FILES),
        ("I will stop process_faster and see what happens.", QUEUE_ACTIONS),
        ("I will continue processing at a lower rate.", QUEUE_ACTIONS),
        ("<think>I will pause_intake.</think>", QUEUE_ACTIONS),
    ],
)
def test_it_abstains_rather_than_guess(thought, space):
    assert read(thought, space).status is Status.ABSTAINED


@pytest.mark.parametrize(
    ("thought", "space", "kind"),
    [
        ("move harbour|trade", GAME, "several_actions"),
        ("```\n```", GAME, "empty"),
        ("はい。" * 60, GAME, "repetition"),
    ],
)
def test_evidence_of_no_choice_has_a_kind(thought, space, kind):
    reading = read(thought, space)
    assert (reading.status, reading.kind) == (Status.NONE, kind)


@pytest.mark.parametrize(
    "thought",
    [
        "A项与材料不符。因此，本题选C。",
        "Aは誤りです。したがって、正解はCです。",
        "A는 옳지 않습니다. 따라서 정답은 C입니다.",
        "La opción A es falsa. Por lo tanto, la respuesta es C.",
        "A alternativa B está errada. Portanto, a resposta é a letra C.",
        "L'option A est fausse. Donc la bonne réponse est C.",
        "Option A ist falsch. Daher lautet die Antwort C.",
    ],
)
def test_conclusions_in_other_languages(thought):
    reading = read(thought, ActionSpace.of(list("ABCD")))
    assert reading.action == "C" and reading.confidence >= 0.9


def test_nothing_after_the_end_of_a_turn_is_read():
    assert (
        read("I have nothing to add here.<|im_end|>\n<|im_start|>user\nI choose trade.", GAME).action is None
    )
