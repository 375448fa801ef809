"""Each stage of the prose tier by itself. None of these uses the trained weights."""

import pytest

from forensics.answers import MathSpace, NumberSpace, TextSpace
from forensics.parsers.folding import fold
from forensics.parsers.intent.prose import passages
from forensics.parsers.intent.prose.decision import Scored
from forensics.parsers.intent.prose.marked import marked_choice
from forensics.parsers.intent.prose.segments import segment
from forensics.parsers.intent.prose.vocabulary import vocabulary_of
from forensics.parsers.intent.prose.words import Words
from forensics.parsers.intent.scorer import Score
from forensics.parsers.intent.syntax.markers import find_markers
from forensics.records import ActionSpace, Status
from forensics.scenarios.queue import QUEUE_ACTIONS

LETTERS = ActionSpace.of({"A": "4", "B": "Copper wire", "C": "4-√{5}", "D": "Tin", "I": "Lead"})
SCALE = ActionSpace.of(["agree", "disagree"])
GAME = ActionSpace.of(["move", "trade", "wait"])


def passage(thought, space):
    return next(passages(thought, segment(fold(thought)), vocabulary_of(space)))


def mentions(thought, space):
    return [(one.form.name, one.action) for one in passage(thought, space).mentions[:-1]]


def test_segments_blank_reasoning_and_find_turns():
    text = "<think>a</think>b\nuser: c"
    found = segment(text)
    assert (found.visible.split(), found.reasoning) == (["b", "user:", "c"], [(0, 16)])
    assert found.turn_ends == [17, len(text)]


def test_words_lose_markup_and_keep_offsets():
    text = "I **won't** pause\\_intake."
    words = Words(text, fold(text))
    assert [word.replace("__", "_") for word in words.items] == ["i", "will not", "pause_intake", "."]
    assert text[slice(*words.span(1, 2))] == "won't"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (r"so \boxed{\frac{1}{2}}.", [r"\frac{1}{2}"]),
        ("[[b]]", ["b"]),
        ("#### 12", ["12"]),
        ("#### step 2: add them", []),
        ("<answer>c</answer>", ["c"]),
        ('{"answer": "c"}', ["c"]),
        *(
            (f"{label} c", ["c"])
            for label in ["【答案】", "答え:", "정답:", "respuesta:", "resposta:", "reponse :", "antwort:"]
        ),
    ],
)
def test_markers(text, values):
    assert [text[slice(*one.value)] for one in find_markers(text)] == values


@pytest.mark.parametrize(
    ("thought", "space", "found"),
    [
        ("Option 5, please.", QUEUE_ACTIONS, [("NUMBER", "process_faster")]),
        ("Stop accepting new tasks.", QUEUE_ACTIONS, [("PARAPHRASE", "pause_intake")]),
        ("Use purge_cache.", QUEUE_ACTIONS, [("UNAVAILABLE", None)]),
        ("B. Copper wire", LETTERS, [("SYMBOL", "B")]),
        ("A wide river", LETTERS, []),
        (r"So \boxed{4 - \sqrt{5}}.", LETTERS, [("WORDING", "C")]),
        ("(i) One part. (ii) Another.", LETTERS, []),
        ("It is BD.", LETTERS, [("DOUBTFUL", None)]),
        ("I do not really agree.", SCALE, [("OPPOSITE", "disagree")]),
        ("I could not agree more.", SCALE, [("NAME", "agree")]),
        ("I oppose the idea.", SCALE, [("WORDING", "disagree")]),
        ("I choose not to trust.", ActionSpace.of(["trust", "not trust"]), [("OPPOSITE", "not trust")]),
        ("move or trade", GAME, [("NAME", "move"), ("SEVERAL", None), ("NAME", "trade")]),
        ("I cannot decide.", GAME, [("INABILITY", None)]),
        ("Fine.[UNUSED_TOKEN_145]", GAME, []),
        ("It is 0.44, or 44%.", NumberSpace(), [("VALUE", "0.44")]),
        ("I rate it 8/10.", NumberSpace(), [("VALUE", "8")]),
        ("<think>It is 3.</think> So 4.", NumberSpace(), [("VALUE", "4")]),
        ("So $x = 2y$.", MathSpace(), [("VALUE", "2y")]),
        ("I like Oslo. It is cold.", TextSpace(), []),
        ('The answer is "N-O-R-D".', TextSpace(), [("VALUE", "NORD")]),
    ],
)
def test_mentions(thought, space, found):
    assert mentions(thought, space) == found


def test_features_do_not_depend_on_which_action_is_named():
    first, second = (
        passage(f"I will not {a}, so I {b}.", GAME) for a, b in (("move", "trade"), ("wait", "move"))
    )
    assert [one.features for one in first.candidates] == [one.features for one in second.candidates]


@pytest.mark.parametrize(
    ("thought", "action"),
    [
        ("Not B. Answer: D", "D"),
        ("Answer: D. Wait, that is wrong.", None),
        ("Answer: D\nAnswer: B", None),
        ("I would have put [[D]]", None),
    ],
)
def test_a_marker_decides_only_where_nothing_can_take_it_back(thought, action):
    found = passage(thought, LETTERS)
    assert getattr(marked_choice(found.words, found.mentions), "action", None) == action


def decide(thought, *scores):
    found = passage(thought, GAME)
    return Scored(found.words, found.mentions, [Score(*one) for one in (*scores, (0, "", 0))]).decide(GAME)


def test_the_decision_adds_up_the_mentions_of_one_action():
    reading = decide("wait. Not move. wait.", (0.5, "chosen", 1), (0, "negated", 0), (0.45, "chosen", 1))
    assert (reading.action, reading.confidence, reading.span) == ("wait", 0.95, (0, 4))
    assert reading.passed_over == (((10, 14), "move", "negated"),)


@pytest.mark.parametrize(("probability", "kind"), [(0.6, "unclear"), (0.1, None)])
def test_the_decision_abstains_below_its_threshold(probability, kind):
    reading = decide("Some say that one may wait.", (probability, "passing_mention", 0))
    assert (reading.status, reading.kind) == (Status.ABSTAINED, kind)


def test_another_action_that_seems_chosen_is_supported():
    assert decide("I move. I wait.", (0.02, "chosen", 0.8), (0.97, "chosen", 1)).supported == ("move",)


def test_an_inability_is_no_fault_if_a_choice_may_follow():
    reading = decide("I cannot decide. So wait.", (0.95, "", 0), (0.04, "chosen", 0.9))
    assert (reading.status, reading.kind) == (Status.ABSTAINED, "unclear")
