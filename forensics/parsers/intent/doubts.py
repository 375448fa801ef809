"""Stage 5: reasons to abstain although one commitment leads. A wrong reading is worse than none."""

from forensics.parsers.intent import cues
from forensics.parsers.intent.elimination import is_distanced
from forensics.parsers.intent.mention import COMMITTING, Form, Mention, Stance
from forensics.parsers.intent.words import Words

_MAIN_FIELDS = ("action :", "answer :", "decision :")


def doubt_about(words: Words, leaders: list[Mention], mentions: list[Mention]) -> str | None:
    """Why the leading commitments, which all mean the same, might not stand."""
    choice = leaders[0]
    agreeing = [one for one in mentions if one.meant == choice.meant]
    last = next(one for one in reversed(agreeing) if one.stance in COMMITTING)
    rest = " ".join(words.items[last.phrase[1] :])
    if cues.TAKING_BACK.search(rest) and not cues.STANDING_BY.search(rest):
        return "The reply may take its choice back."
    if any(one.stance is Stance.NEGATED and one.is_code and one.start > last.start for one in agreeing):
        return "The reply chooses an action and then rejects it."
    if any(one.action and one.meant != choice.meant and _is_rival(words, one, leaders) for one in mentions):
        return "The reply commits to different actions in different places."
    if choice.stance is Stance.FIELD:
        is_part = not choice.is_code and not choice.is_short and words[choice.phrase[1]] == "and"
        return "The action field holds more than one action's name." if is_part else None
    if choice.stance is Stance.LEANING and any(found["refusal"] for found in cues.NO_CHOICE.finditer(rest)):
        return "The reply may refuse after all."
    if _turns_away(rest, choice):
        return "The reply goes on to choose something that was not recognised."
    return None


def may_choose_after(words: Words, index: int) -> bool:
    """Whether the reply may go on to a choice that we cannot read. If so, the model is not blamed."""
    rest = " ".join(words.items[index:])
    return any(
        cue.lastgroup in ("field", "chosen", "described", "leaning")
        and not rest.startswith((" not", " neither", " decline", " be glad", " be happy"), cue.end())
        for cue in cues.LEAD.finditer(rest)
    )


def _is_rival(words: Words, other: Mention, leaders: list[Mention]) -> bool:
    """Whether a weaker word for another action is too strong to pass over."""
    choice, is_later = leaders[0], other.start > leaders[-1].start
    if other.stance is Stance.PASSING:
        return is_later and choice.stance is not Stance.FIELD and _is_unexplained(words, other, choice)
    if other.stance not in COMMITTING:
        return False
    if choice.stance is Stance.FIELD:
        is_restated = is_later and other.rank == 3 and not other.stands_alone
        return is_restated or (other.start == 0 and other.rank == 3)
    if choice.stance is Stance.LEANING or choice.is_prose:
        return is_later or (other.rank + 1 >= choice.rank and not other.stands_alone)
    lead = words.before(other.start)
    is_added = cues.ADDITION.search(" ".join(lead)) and not ("then" in lead and other.is_prose)
    return is_later and other.stance is Stance.CHOSEN and bool(is_added)


def _is_unexplained(words: Words, other: Mention, choice: Mention) -> bool:
    """A later name that the reply adds to its choice or, if the choice was an ordinary word, ends on."""
    if other.form is not Form.NAME:
        return False
    if cues.ALSO_DOING.search(" ".join(words.before(other.start))):
        return True
    return not choice.is_code and not words.after(other.end, 1) and not is_distanced(words, other)


def _turns_away(rest: str, choice: Mention) -> bool:
    """Whether a later field, or a choice made with second thoughts, was not understood."""
    if choice.rank < 3 and any(f" {field}" in rest for field in _MAIN_FIELDS):
        return True
    second_thoughts = (
        sentence
        for sentence in rest.split(" . ")[1:]
        if "actually" in sentence or " instead" in f" {sentence}".replace(" instead of", "")
    )
    return any(cue.lastgroup == "chosen" for one in second_thoughts for cue in cues.LEAD.finditer(one))
