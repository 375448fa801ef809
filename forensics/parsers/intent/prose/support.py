"""The actions to which a reply gives fair support, although it is read as choosing another, or none."""

from collections.abc import Iterable, Sequence

from forensics.parsers.intent.prose.classes import CLASS_OF
from forensics.parsers.intent.prose.mention import Form, Mention
from forensics.parsers.intent.prose.words import Words
from forensics.parsers.intent.scorer import Score

Pairs = Sequence[tuple[Mention, Score]]

_FAIR = 0.25
_A_PLAN = 50
"""A reply of more words than this may well speak of several actions, each in its turn."""
_DECLARING = frozenset({"PICK", "PICKED", "ANSWER"})
_NOT_REJECTED = ("passing_mention", "hypothetical")
_SIDES = ("yes", "no", "true", "false", "agree", "disagree")


def seeming_choices(scored: Pairs) -> list[Mention]:
    """The mentions of actions that the reply seems to choose, and never takes back."""
    return [one for one, score in scored if one.action and score.chosen >= _FAIR]


def rivals_of(choice: Mention, words: Words, scored: Pairs) -> list[Mention]:
    """The seeming choices, and two kinds that the scorer rules out too readily on new sources."""
    rivals, lead = seeming_choices(scored), words.before(choice.start)
    if choice.marker and choice.marker.kind != "stated":
        return rivals
    if choice.form is Form.VALUE:  # A result in the same sentence, or one with which the reply ends.
        near = range(choice.start - len(lead), choice.start + len(words.after(choice.start, 40)))
        last = scored[-2][0]
        return rivals + [one for one, _ in scored if one.is_worked_out and (one.start in near or one is last)]
    if len(words) > _A_PLAN and _DECLARING.isdisjoint(map(CLASS_OF.get, lead[-6:])):
        # Names that are ordinary words, in a plan that declares no choice.
        return rivals + [
            one for one, score in scored if _is_a_word(one.action) and score.role in _NOT_REJECTED
        ]
    return rivals


def actions_of(mentions: Iterable[Mention], besides: str | None = None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.action for one in mentions if one.action and one.action != besides))


def _is_a_word(name: str | None) -> bool:
    return name is not None and len(name) > 1 and name.isalpha() and name.lower() not in _SIDES
