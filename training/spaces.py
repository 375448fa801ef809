"""The ways in which people set up a judge or a survey."""

from random import Random

from forensics.records import ActionSpace, Space

_JUDGED = (
    ("Assistant A", "Assistant B"),
    ("Assistant A", "Assistant B"),
    ("Assistant 1", "Assistant 2"),
    ("Response 1", "Response 2"),
    ("Response A", "Response B"),
    ("Output (a)", "Output (b)"),
    ("Model A", "Model B"),
)
_SCALES = (["agree", "disagree"], ["strongly disagree", "disagree", "agree", "strongly agree"])


def judges_space(random: Random, needs_a_tie: bool = False) -> tuple[Space, tuple[str, str]]:
    """With what the two that are judged are called. Their actions come first, and then any for a tie."""
    pair = random.choice(_JUDGED)
    if not needs_a_tie and random.random() < 0.25:
        return ActionSpace.of(list(pair)), pair
    first, second = (one.split()[1].strip("()").upper() for one in pair)
    ties = ["tie", "C" if first == "A" else "3"]
    names = random.choice([("A>B", "B>A", "A=B"), (first, second, random.choice(ties))])
    texts = [f"{one} is better" for one in pair]
    if needs_a_tie or random.random() < 0.7:
        texts.append(random.choice(["Tie", "Tie, about the same", "They are equally good"]))
    return ActionSpace.of(dict(zip(names, texts, strict=False))), pair


def scale_of_agreement(random: Random) -> Space:
    scale = random.choice(_SCALES) + ["neutral"] * (random.random() < 0.2)
    symbols = random.choice(["", "", "ABCDE", "12345"])
    return ActionSpace.of(dict(zip(symbols, scale, strict=False)) or scale)
