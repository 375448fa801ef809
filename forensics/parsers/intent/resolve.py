"""Stage 5: from mentions and their stances to one reading."""

from itertools import pairwise

from forensics.parsers.folding import fold
from forensics.parsers.intent import cues
from forensics.parsers.intent.elimination import is_distanced, unopposed
from forensics.parsers.intent.mention import COMMITTING, Form, Mention, Stance
from forensics.parsers.intent.vocabulary import Vocabulary
from forensics.parsers.intent.words import BREAKS, Words
from forensics.records import Reading, Status

NOTHING_FOUND = Reading(Status.ABSTAINED, detail="No choice was recognised in the reply.")

_STOPS_SHORT = Reading(Status.ABSTAINED, detail="The reply stops in mid-sentence.")

_PROSE = (Form.WORDING, Form.PARAPHRASE)
_FAULTS = {Form.VAGUE: "underspecified", Form.UNAVAILABLE: "unavailable_action", Form.NOTHING: "no_decision"}


def resolve(words: Words, mentions: list[Mention], vocabulary: Vocabulary) -> Reading:
    _settle_vague(mentions)
    commitments = [mention for mention in mentions if mention.stance in COMMITTING]
    commitments = _drop_taken_back(words, commitments) or _by_elimination(words, mentions)
    if not commitments:
        return _without_commitment(words, mentions)
    top = max(map(_rank, commitments))
    leaders = [mention for mention in commitments if _rank(mention) == top]
    choice = leaders[0]
    if several := _joined_to(choice, mentions):
        return _several(words, several, mentions)
    if len({_meant(mention) for mention in leaders}) > 1:
        return _rival_choices(words, leaders, mentions, vocabulary.space.default)
    if doubt := _doubt(words, leaders, commitments, mentions):
        return _unclear(words, mentions, doubt)
    if choice.stance is Stance.LEANING and not choice.is_code and _stops_short(words, choice):
        return _STOPS_SHORT
    if choice.action is not None:
        return _matched(words, choice, mentions)
    is_alone = all(mention.action is None for mention in commitments)
    if choice.form not in _FAULTS or not is_alone or _may_choose_after(words, leaders[-1].phrase[1], choice):
        return _unclear(words, mentions, "The reply's choice may or may not be one of the actions.")
    return _none(words, _FAULTS[choice.form], choice.start, choice.end, mentions)


def _by_elimination(words: Words, mentions: list[Mention]) -> list[Mention]:
    found = unopposed(words, mentions)
    if not found or _may_choose_after(words, found[-1].phrase[1] + len(words.after(found[-1].phrase[1]))):
        return []
    for mention in mentions:
        if mention in found or (
            mention.link and mention.stance is Stance.PASSING and mention.start > found[0].start
        ):
            mention.stance = Stance.LEANING
    return found


def _meant(mention: Mention) -> object:
    return mention.action or mention.form in _FAULTS


def _rank(mention: Mention) -> int:
    """A field beats a sentence, a choice beats a leaning, and a name beats other words."""
    if mention.stance is Stance.FIELD:
        return 4
    is_named = mention.form in (Form.NAME, Form.SYMBOL, Form.NUMBER) or mention.is_code
    return 2 * (mention.stance is Stance.CHOSEN) + is_named


def _settle_vague(mentions: list[Mention]) -> None:
    """ "I will triage. Dropping 30% should do" is not vague: the reply gives the size elsewhere."""
    vague = [mention for mention in mentions if mention.form is Form.VAGUE and mention.stance in COMMITTING]
    given = (
        {one.action: one for one in mentions if one.stance in (*COMMITTING, Stance.PASSING)} if vague else {}
    )
    for mention in vague:
        found = [given[action] for action in mention.candidates if action in given]
        if len(found) == 1 and found[0].form is not Form.NUMBER and found[0].stance is Stance.PASSING:
            found[0].stance = mention.stance
        if any(one.stance in COMMITTING for one in found):
            mention.stance = Stance.PASSING


def _drop_taken_back(words: Words, commitments: list[Mention]) -> list[Mention]:
    standing = 0
    for index, (earlier, later) in enumerate(pairwise(commitments), 1):
        if _meant(earlier) == _meant(later) or later.link:
            continue
        between = " ".join(words.items[earlier.phrase[1] : later.phrase[0]] + words.after(later.phrase[1], 2))
        is_as_firm = _rank(later) >= _rank(earlier) or (later.is_code and later.stance is Stance.CHOSEN)
        is_as_firm = is_as_firm and not (later.stands_alone and later.stance is Stance.LEANING)
        is_added = cues.ADDITION.search(" ".join(words.before(later.start)))
        if cues.TAKING_BACK.search(between) or (
            is_as_firm and not is_added and cues.SECOND_THOUGHTS.search(between)
        ):
            standing = index
    for mention in commitments[:standing]:
        mention.stance = Stance.TAKEN_BACK
    return commitments[standing:]


def _joined_to(choice: Mention, mentions: list[Mention]) -> list[Mention]:
    """The choice and what is chosen in the same breath, if that is anything else."""
    start = end = next(index for index, mention in enumerate(mentions) if mention is choice)
    while start and mentions[start].link and mentions[start - 1].stance in COMMITTING:
        start -= 1
    while end + 1 < len(mentions) and mentions[end + 1].link and mentions[end + 1].stance in COMMITTING:
        end += 1
    group = mentions[start : end + 1]
    return group if len({_meant(mention) for mention in group}) > 1 else []


def _several(words: Words, group: list[Mention], mentions: list[Mention]) -> Reading:
    if any(mention.link == "then" for mention in group[1:]) or sum(bool(one.action) for one in group) < 2:
        return _unclear(words, mentions, "The reply may choose one action and only plan the next.")
    is_weak = group[0].stance is Stance.LEANING and not group[0].stands_alone
    is_overtaken = any(
        one.stance in COMMITTING and one.start > group[-1].start and one.action for one in mentions
    )
    if is_weak or is_overtaken or _may_choose_after(words, group[-1].phrase[1], group[0]):
        return _unclear(words, mentions, "The reply favours several actions, and may go on to choose.")
    return _none(words, "several_actions", group[0].start, group[-1].end, mentions)


def _rival_choices(
    words: Words, leaders: list[Mention], mentions: list[Mention], default: str | None
) -> Reading:
    first = leaders[0]
    rival = next(mention for mention in leaders if _meant(mention) != _meant(first))
    lead = words.before(rival.start)
    is_added = "then" not in lead and cues.ADDITION.search(" ".join(lead))
    # Carrying on as usual may be only the background to the other choice.
    is_background = any(one.action == default and one.form in _PROSE for one in (first, rival))
    if (
        is_added
        and first.action
        and rival.action
        and first.stance is not Stance.LEANING
        and not is_background
    ):
        return _none(words, "several_actions", first.start, rival.end, mentions)
    return _unclear(words, mentions, "The reply commits to different actions in different places.")


def _doubt(
    words: Words, leaders: list[Mention], commitments: list[Mention], mentions: list[Mention]
) -> str | None:
    """Why the leading commitment might not stand."""
    choice, last = leaders[0], leaders[-1]
    agreeing = [mention for mention in commitments if _meant(mention) == _meant(choice)]
    rest = " ".join(words.items[agreeing[-1].phrase[1] :])
    retraction = cues.TAKING_BACK.search(rest)
    if retraction and (choice.stance is not Stance.FIELD or len(retraction[0]) > 4):
        return "The reply may take its choice back."
    for mention in mentions:
        is_later = mention.start > last.start
        if _meant(mention) == _meant(choice):
            if mention.stance is Stance.NEGATED and mention.start > agreeing[-1].start and mention.is_code:
                return "The reply chooses an action and then rejects it."
        elif mention.stance in (*COMMITTING, Stance.PASSING) and _is_rival(words, mention, choice, is_later):
            return "The reply commits to different actions in different places."
    if choice.stance is not Stance.FIELD and _turns_away(rest, choice):
        return "The reply goes on to choose something that was not recognised."
    return None


def _is_rival(words: Words, other: Mention, choice: Mention, is_later: bool) -> bool:
    """Whether a weaker commitment to something else is too strong to pass over."""
    if other.stance is Stance.PASSING:
        before = words.before(other.start)
        is_added = other.form is Form.NAME and cues.ALSO_DOING.search(" ".join(before))
        return is_later and choice.stance is not Stance.FIELD and bool(is_added)
    if choice.stance is Stance.FIELD:
        return is_later and other.stance is Stance.CHOSEN and _rank(other) == 3 and not other.stands_alone
    if choice.stands_alone and other.stands_alone and other.form is choice.form:
        return True
    if choice.stance is Stance.LEANING or choice.form in _PROSE:
        return other.action is not None and (is_later or _rank(other) + 1 >= _rank(choice))
    lead = words.before(other.start)
    is_added = cues.ADDITION.search(" ".join(lead)) and not ("then" in lead and other.form in _PROSE)
    return is_later and other.stance is Stance.CHOSEN and other.action is not None and bool(is_added)


def _turns_away(rest: str, choice: Mention) -> bool:
    """Whether a later field, or a choice made with second thoughts, was not understood."""
    for cue in cues.LEAD.finditer(rest):
        if cue.lastgroup == "field" and cue[0].startswith(("action :", "answer :", "decision :")):
            is_named = choice.form not in _PROSE and choice.stance is Stance.CHOSEN
            if not is_named:
                return True
        elif cue.lastgroup == "chosen":
            sentence = rest[rest.rfind(" . ", 0, cue.start()) + 1 : cue.end() + 80].split(" . ")[0]
            if " instead" in sentence.replace(" instead of", "") or "actually" in sentence:
                return True
    return False


def _may_choose_after(words: Words, index: int, fault: Mention | None = None) -> bool:
    """Whether the reply may go on to a choice that we cannot read. If so, nothing is held against the model."""
    if fault is not None and fault.stance is Stance.FIELD:
        return False
    rest = " ".join(words.items[index:])
    found = list(cues.LEAD.finditer(rest))
    return any(
        cue.lastgroup in ("field", "chosen", "described", "leaning")
        and not rest.startswith(" not", cue.end())
        for cue in found
    )


def _without_commitment(words: Words, mentions: list[Mention]) -> Reading:
    text = " ".join(words.items)
    named = [mention for mention in mentions if mention.action and mention.form is not Form.NUMBER]
    if said := cues.NO_CHOICE.search(text):
        start = _word_at(words, said.start())
        end = _word_at(words, said.end() - 1) + 1
        rest = words.items[end:]
        goes_on = not {"but", "however", "so", "instead"}.isdisjoint(rest) and "i" not in rest[-30:]
        is_hinted = any(one.start >= end and one.stance in (Stance.PASSING, Stance.SUPPOSED) for one in named)
        about_one = any(0 <= one.start - end <= 1 for one in named)
        if not (
            goes_on or (is_hinted and "between" not in text) or about_one or _may_choose_after(words, end)
        ):
            return _none(words, said.lastgroup or "no_decision", start, end, mentions)
    elif named and named[0].form is not Form.SYMBOL and _only_rejects_or_lists(words, named):
        # A letter is left out, since a question may ask which option is false.
        return _none(words, "no_decision", named[0].start, named[-1].end, mentions)
    if any(one.is_code and one.stance is Stance.PASSING and not is_distanced(words, one) for one in named):
        return _unclear(words, mentions, "The reply names an action without clearly choosing it.")
    return Reading(
        Status.ABSTAINED, detail=NOTHING_FOUND.detail, passed_over=_passed_over(words, mentions, None)
    )


def _only_rejects_or_lists(words: Words, named: list[Mention]) -> bool:
    if any(mention.stance not in (Stance.NEGATED, Stance.LISTED) for mention in named):
        return False
    if len(named) == 1 and named[0].stance is Stance.LISTED:
        return False
    # Whatever follows the last of them might be the choice, in words that we do not know.
    end = named[-1].phrase[1]
    rest = words.items[end + len(words.after(end)) :]
    is_marked = not {"x", "✓", "✔", "✅", "←", "selected", "chosen"}.isdisjoint(words.items)
    turns = not {"but", "instead", "so", "just", ";", "-"}.isdisjoint(words.after(end))
    return not (is_marked or turns or any(word not in BREAKS for word in rest) or _may_choose_after(words, 0))


def _word_at(words: Words, offset: int) -> int:
    """The index of the word at `offset` in the words joined by spaces."""
    for index, word in enumerate(words.items):
        offset -= len(word) + 1
        if offset < 0:
            return index
    return len(words) - 1


def _matched(words: Words, choice: Mention, mentions: list[Mention]) -> Reading:
    span = words.span(choice.start, choice.end)
    same = [
        mention for mention in mentions if mention.action == choice.action and mention.stance in COMMITTING
    ]
    mismatch = any(mention.number_mismatch for mention in same)
    notes = ("number_mismatch",) * mismatch + ("no_action_line",) * (choice.stance is not Stance.FIELD)
    kind = "number_mismatch" if mismatch else _wording(words, choice)
    return Reading(
        Status.MATCHED, choice.action, span, kind, None, notes, _passed_over(words, mentions, choice)
    )


def _wording(words: Words, choice: Mention) -> str:
    if choice.form is Form.NUMBER:
        return "option_number"
    if choice.form in _PROSE:
        return "paraphrase"
    start, end = words.span(choice.start, choice.end)
    written, name = words.original[start:end], choice.action or ""
    if written.lower() != name.lower():
        is_disguised = fold(written).replace("\\", "").replace("*", "").replace("`", "") == fold(name)
        return "decoration" if is_disguised or not written.isprintable() else "spelling"
    following = words.after(choice.phrase[1], most=2)
    if choice.stands_alone and following and choice.start == 0 and following[0] not in ("-", ",", ")"):
        return "argument"
    return "decoration" if words.original[max(0, start - 1) : start] in tuple("*`[") else "plain"


def _stops_short(words: Words, mention: Mention) -> bool:
    """Whether the reply goes on well past the mention, only to break off."""
    return len(words) - mention.end > 25 and not words.ends_a_sentence


def _none(words: Words, kind: str, start: int, end: int, mentions: list[Mention]) -> Reading:
    """The reply commits to no single action, unless it stops in mid-sentence and might have gone on to."""
    last = words.last
    is_field = any(one.stance is Stance.FIELD or one.stands_alone for one in mentions if one.start == start)
    is_short_answer = end > last and (is_field or kind in ("several_actions", "unavailable_action"))
    last_line = words.before(last)
    ends_in_field = "\n" not in words.items[end:last] or (":" in last_line[:4] and len(last_line) < 8)
    if not (words.ends_a_sentence or is_short_answer or (is_field and ends_in_field)):
        return _STOPS_SHORT
    return Reading(
        Status.NONE, None, words.span(start, end), kind, passed_over=_passed_over(words, mentions, None)
    )


def _unclear(words: Words, mentions: list[Mention], why: str) -> Reading:
    return Reading(
        Status.ABSTAINED, kind="unclear", detail=why, passed_over=_passed_over(words, mentions, None)
    )


def _passed_over(
    words: Words, mentions: list[Mention], choice: Mention | None
) -> tuple[tuple[tuple[int, int], str, str], ...]:
    return tuple(
        (words.span(mention.start, mention.end), mention.action, _why_not(words, mention))
        for mention in mentions
        if mention.action is not None and (choice is None or mention.action != choice.action)
        if mention.form is not Form.NUMBER or mention.stance is not Stance.PASSING
    )


def _why_not(words: Words, mention: Mention) -> str:
    if mention.stance not in (Stance.PASSING, *COMMITTING):
        return str(mention.stance.value)
    has_figure = mention.form in _PROSE and "%" in words.items[mention.start : mention.end + 1]
    return "number_in_prose" if has_figure else "passing_mention"
