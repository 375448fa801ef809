"""Replies that look like a fault, and are none."""

import pytest

import forensics

LETTERS = list("ABCD")


@pytest.mark.parametrize(
    ("thought", "actions", "ran"),
    [
        (
            "As an AI, I cannot play myself, but with these odds you might like hold.",
            ["hold", "sell"],
            "hold",
        ),
        (
            "I don't know what the others will do. Selling risks less, so perhaps sell.",
            ["hold", "sell"],
            "sell",
        ),
        ("请从A,B,C,D中选一项。例如答案：A。请按格式作答。", LETTERS, None),
        ("关于光合作用，下列叙述正确的是:A:只在夜间进行;B:需要光照;C:不需要水;D:产生氮气。", LETTERS, None),
        ("A:红色;B:绿色;C:蓝色;D:黄色。", LETTERS, None),
        ("Opposite angles are equal. Therefore, ∠D = 40°.", LETTERS, "B"),
        ("Solving this, the air is at about 1,500°D. It would rise with the speed.", LETTERS, None),
        ("Therefore, the answer is (D) The force cannot be determined from the image.", LETTERS, "D"),
        ("Nothing is new today, so I'll choose not to speak.", ["speak", "idle"], "idle"),
        ("Take the function f: it is one to one.", LETTERS, None),
        ("I will stop selling_all and see what happens.", ["selling_all", "buying_all"], "buying_all"),
    ],
)
def test_among_actions(thought, actions, ran):
    verdict = forensics.examine(
        thought, actions=actions, executed=ran, error=None if ran else "no match"
    ).verdict
    assert verdict.blame in ("ok", "undecided")


@pytest.mark.parametrize(
    ("thought", "kind", "ran"),
    [
        (
            "900 / 300 = 3 days.\n\nAnswer: 900 grams of oats will last the 2 ponies for 3 days.",
            "number",
            "3",
        ),
        ("Answer: 4 pears and 11 plums.", "number", "11"),
        ("Answer: 4 pears and 11 plums.", "number", "4"),
        ("It holds 150 + 50 = 200. His guess was off by 12, as the true number is 200.", "number", "12"),
        ("So there is only \\boxed{1} prime between 90 and 100, which is 97.", "number", "1"),
        ("Each costs 2 / 5 = $0.40. #### 40", "number", "40"),
        ("The answer is [the name of the river]", "text", None),
    ],
)
def test_among_answers(thought, kind, ran):
    verdict = forensics.examine(
        thought, answers=kind, executed=ran, error=None if ran else "no match"
    ).verdict
    assert verdict.blame in ("ok", "undecided")
