"""Stage 4: decide what its sentence does with each mention."""

from forensics.parsers.intent import cues, lexicon
from forensics.parsers.intent.mention import COMMITTING, Form, Mention, Stance
from forensics.parsers.intent.vocabulary import Vocabulary
from forensics.parsers.intent.words import Words

_STANCES = {
    "field": Stance.FIELD,
    "chosen": Stance.CHOSEN,
    "described": Stance.CHOSEN,
    "leaning": Stance.LEANING,
    "subject": Stance.LEANING,
    "negated": Stance.NEGATED,
    "supposed": Stance.SUPPOSED,
    "past": Stance.PAST,
    "listed": Stance.LISTED,
}
_AND = frozenset({"and", "plus", "+", ",", "|", ";", "along", "together", "combined", "well"})
_OR = frozenset({"or", "/", "nor"})
_THEN = frozenset({"then", "followed"})
_JOINING = _AND | _OR | _THEN | {"as", "by", "even", "(", ")", "i", "i will", "we"}
_NEW_CLAUSE = frozenset({"and", "but", "to", "so", "as", "because", "since", "which", ";", "(", ")"})
_SHORT = (Form.NUMBER, Form.SYMBOL)


def judge_stances(words: Words, mentions: list[Mention], vocabulary: Vocabulary) -> None:
    previous = None
    for mention in mentions:
        start, end = mention.phrase
        left, right = words.before(start), words.after(end)
        since = start - previous.phrase[1] if previous else len(left) + 1
        if previous and since <= len(left):
            mention.link = _link(left[len(left) - since :], previous, mention, vocabulary)
            # The earlier mention's own words ("pick up", "reject") are no cue for this one.
            cut = max(0, len(left) - (start - previous.phrase[0]))
            left = [*left[:cut], "@", *left[len(left) - since :]]
        elif previous and _continues_list(words, previous, mention):
            mention.link = "and"
        if previous and mention.link:
            mention.stance, mention.stands_alone = previous.stance, previous.stands_alone
        else:
            mention.stance = _by_lead(words, mention, left, right, vocabulary)
        if vocabulary.is_multiple_choice and mention.form is Form.WORDING and mention.stands_alone and right:
            mention.stance, mention.stands_alone = Stance.PASSING, False  # An option's text is no order.
        led, mention.stance = mention.stance, _by_tail(words, mention, left, right)
        if (
            previous
            and mention.link
            and since <= 2
            and mention.stance is not led
            and not previous.link == "then"
        ):
            # In "this and that are best", the verb is about both.
            previous.stance = (
                mention.stance if led is Stance.PASSING or previous.stands_alone else previous.stance
            )
        previous = mention
    _mark_lists(mentions)
    _mark_enumeration(words, mentions)


def _continues_list(words: Words, previous: Mention, mention: Mention) -> bool:
    """Whether both are items, on successive lines, under a heading that chooses them."""
    if previous.stance not in (Stance.FIELD, Stance.CHOSEN) or previous.stands_alone:
        return False
    lead = words.before(previous.phrase[0])
    is_item = previous.link is not None or lead[-2:] == [":", ":"] or lead[-3:] == [":", ":", "-"]
    line_end = previous.phrase[1] + len(words.after(previous.phrase[1]))
    return is_item and words.items[line_end : mention.phrase[0]] in (["\n"], ["\n", "-"]) and mention.is_code


def _link(gap: list[str], previous: Mention, mention: Mention, vocabulary: Vocabulary) -> str | None:
    """How two mentions in one sentence are joined, if they are."""
    is_prose = mention.form not in (Form.NAME, *_SHORT) and not mention.is_code
    if (
        previous.action == vocabulary.space.default
        and previous.form is not Form.NAME
        and gap in ([","], ["and"])
    ):
        return "then"  # "I will carry on, dropping 10%" may be one choice or two.
    if is_prose and (mention.action in (None, vocabulary.space.default) or _AND.isdisjoint(set(gap) - {","})):
        # Carrying on as usual, or a comma and more words, is commentary rather than a second choice.
        return "or" if "or" in gap[-2:] and len(gap) <= 3 else None
    near = len(gap)
    while near and (gap[near - 1] in _JOINING or gap[near - 1] in lexicon.FILLERS):
        near -= 1
    joint = set(gap[near:])
    if "instead" in joint or ("i will" in joint or "will" in joint) and previous.stance not in COMMITTING:
        return None
    if previous.stance not in COMMITTING and not joint <= _JOINING | lexicon.OPTION_WORDS | {"the", "to"}:
        return None
    if "and" in gap and mention.is_code and cues.ADDITION.search(" ".join(gap[-6:])) and "then" not in gap:
        return "and"
    if near and not mention.is_code:
        # After other words, as in "move market and trade", the second may be only a plan or a purpose.
        is_added = previous.stance in COMMITTING and mention.form not in _SHORT
        if is_added and "|" in joint:
            return "and"
        return "then" if is_added and not joint.isdisjoint({"and", "then", ","}) else None
    if near and (cues.LEAD.search(" ".join(gap[:near])) or joint.isdisjoint({"and", "or", "then", "|"})):
        return None
    if not joint.isdisjoint(_THEN) or not gap:
        return "then"
    return "or" if not joint.isdisjoint(_OR) else "and" if not joint.isdisjoint(_AND) else None


def _by_lead(
    words: Words, mention: Mention, left: list[str], right: list[str], vocabulary: Vocabulary
) -> Stance:
    if all(word in lexicon.OPENERS or len(word) == 1 != word.isalpha() and word != "@" for word in left):
        if not cues.LEAD.search(" ".join(left)):
            return _opening(words, mention, left, right)
    text = cues.DOUBLE_NEGATIVE.sub(", i must", " ".join(left))
    cue = None
    for cue in cues.LEAD.finditer(text):  # noqa: B007 - the nearest cue is the last.
        pass
    if cue is None or cue.lastgroup is None:
        return _unled(words, mention, left, right)
    stance, gap = _STANCES[cue.lastgroup], text[cue.end() :].split()
    if (
        gap[-2:] == [":", ":"]
        or gap[-3:] == [":", ":", "-"]
        or (stance is Stance.LISTED and cue[0].endswith(":") and not gap)
    ):
        # It opens a line or follows a heading. If others do too, they are marked as a list later.
        announced = _opening(words, mention, [], right)
        if stance is not Stance.LISTED or (mention.form is Form.SYMBOL and mention.is_code):
            return stance if stance in COMMITTING and lexicon.FILLERS.issuperset(gap) else announced
    if stance in (Stance.SUPPOSED, Stance.PAST, Stance.LISTED):
        ends = (
            {";", "but", "so"} if cue[0] in ("if", "unless") or "@" in gap[-3:] else {";", "but", "so", ","}
        )
        return stance if ends.isdisjoint(gap) else _unled(words, mention, left, right)
    is_direct = lexicon.FILLERS.issuperset(gap)
    if stance is Stance.NEGATED:
        if is_direct and not ("," in gap or "-" in gap or ":" in gap[:1] and cue[0] == "no"):
            return stance
        return (
            Stance.LEANING
            if "@" in gap and _is_the_alternative(gap, right)
            else _unled(words, mention, left, right)
        )
    if cue.lastgroup == "subject":
        return _after_subject(words, mention, cue[0], gap, vocabulary, text[: cue.start()])
    if not is_direct:
        stance = _at_a_distance(mention, stance, gap, right)
    elif cue[0] in ("it is", "that is", "matches") and right and mention.form is not Form.SYMBOL:
        stance = stance if right[0] in lexicon.BOUNDARIES else Stance.PASSING
    return _qualified(stance, text[: cue.start()], cue.lastgroup in ("field", "described"))


def _opening(words: Words, mention: Mention, left: list[str], right: list[str]) -> Stance:
    """A mention that opens its sentence: a bare answer, an order, or only the subject of a remark."""
    is_glossed = mention.phrase != (mention.start, mention.end)
    opens_reply = mention.phrase[0] == len(left)
    is_line = words[mention.phrase[0] - len(left) - 1] == "\n"
    if mention.form in _SHORT and not is_glossed and lexicon.OPTION_WORDS.isdisjoint(left):
        # A letter or number with more after it usually counts off a point.
        is_answer = opens_reply and mention.form is Form.SYMBOL and right[:1] != [":"] and len(right) < 14
        is_last_line = (
            is_line and right in ([], [")"]) and not "".join(words.items[mention.end + 2 :][:3]).strip()
        )
        if not (is_last_line or (opens_reply and right in ([], [")"])) or (is_answer and "(" not in left)):
            return Stance.PASSING
    mention.stands_alone = True
    if right in ([], [")"]):
        return Stance.CHOSEN if is_line or mention.form is not Form.PARAPHRASE else Stance.LEANING
    if right[0] in (
        "-",
        ":",
        "(",
        ")",
        ",",
        "|",
        ";",
        "/",
        "+",
        "because",
        "since",
        "and",
        "or",
        "to",
        "now",
        "for",
    ):
        return Stance.LEANING
    is_statement = words[mention.start].endswith(("ing", "ed")) or cues.FINITE_VERB.search(
        " ".join(right[:6])
    )
    is_last = words[mention.phrase[1] + len(right) + 1] == "\n"
    is_order = not is_statement and not (mention.is_code and right[0].endswith(("s", "ly")))
    if (
        is_order
        and mention.form not in _SHORT
        and (is_last or opens_reply or mention.end - mention.start > 1)
    ):
        return Stance.LEANING
    mention.stands_alone = False
    return Stance.PASSING


def _unled(words: Words, mention: Mention, left: list[str], right: list[str]) -> Stance:
    """With no cue, a name still counts if it ends its sentence after a colon, a dash or "so"."""
    while left and left[-1] in ("the", "option", "just", "(", ","):
        left = left[:-1]
    ends_sentence = right in ([], [")"], ["now"], ["instead"]) or right[0] == "("
    if (
        not left
        or not (mention.action or mention.candidates)
        or mention.form is Form.NUMBER
        or "@" in left[-3:]
    ):
        return Stance.PASSING
    if left[-1] in ("so", "therefore", "thus", "hence") and (
        ends_sentence or mention.form is not Form.SYMBOL
    ):
        return Stance.PASSING if cues.FINITE_VERB.search(" ".join(right[:6])) else Stance.LEANING
    is_value = left[-1] in (":", "-") or left[-1][0] == "<"
    ends_sentence = ends_sentence and not (
        mention.form is Form.SYMBOL and right[:1] == ["("] and not mention.is_code
    )
    if is_value and ends_sentence and lexicon.COMMENT_LABELS.isdisjoint(left[-2:]):
        mention.stands_alone = True
        return _qualified(Stance.LEANING, " ".join(left[:-2]), is_noun=True)
    return Stance.PASSING


def _is_the_alternative(gap: list[str], right: list[str]) -> bool:
    """ "Not this, but that"."""
    rest = gap[gap.index("@") + 1 :]
    is_turn = not {"but", "instead", "and"}.isdisjoint(rest + right[:1])
    return is_turn and lexicon.FILLERS.issuperset(set(rest) - {"but"})


def _after_subject(
    words: Words, mention: Mention, subject: str, gap: list[str], vocabulary: Vocabulary, before: str
) -> Stance:
    """ "I agree" and "I am asking for help" act; "I am running normally" only describes."""
    verb = words[mention.start]
    if verb.endswith("ed") and mention.form is Form.PARAPHRASE:
        return Stance.PAST
    describes = " " in subject and (mention.action == vocabulary.space.default or not verb.endswith("ing"))
    is_direct = all(word in lexicon.FILLERS and word not in ("have", "still", "a", "the") for word in gap)
    if describes or not is_direct or mention.form in _SHORT:
        return Stance.PASSING
    return _qualified(Stance.LEANING, before, is_noun=False)


def _at_a_distance(mention: Mention, stance: Stance, gap: list[str], right: list[str]) -> Stance:
    """A committing cue with other words between it and the mention."""
    near = len(gap)
    while near and gap[near - 1] in lexicon.FILLERS and not cues.MEANS.fullmatch(gap[near - 1]):
        near -= 1
    is_answer = mention.form is Form.SYMBOL and mention.is_code and not right
    if "@" in gap or cues.ASIDE.search(" ".join(gap[: max(0, near - 2)])):
        return Stance.LEANING if is_answer and "@" not in gap else Stance.PASSING
    is_means = near > 0 and any(
        cues.MEANS.fullmatch(" ".join(gap[at:near])) for at in (near - 1, max(0, near - 2))
    )
    if is_means and (
        mention.form not in _SHORT or is_answer or not lexicon.OPTION_WORDS.isdisjoint(gap[near:])
    ):
        return Stance.CHOSEN if stance is Stance.FIELD else stance
    is_second_verb = "and" in gap[near:] and mention.form not in _SHORT and not mention.is_code
    is_remark = cues.FINITE_VERB.match(" ".join(right[:1]))
    if (mention.is_code and mention.action and not is_remark) or (is_second_verb and "to" not in gap[1:near]):
        return Stance.LEANING
    return Stance.PASSING


def _qualified(stance: Stance, before: str, is_noun: bool) -> Stance:
    """Weigh what the sentence says ahead of a committing cue."""
    if stance not in COMMITTING or not before:
        return stance
    if is_noun and (found := cues.NOT_THE_ONE.search(before.rstrip())) and ":" not in found[0]:
        return Stance.SUPPOSED
    if cues.RECOLLECTION.search(before + ("action" if is_noun else ""), cues.in_reach(before)):
        return Stance.PAST
    return Stance.SUPPOSED if cues.is_conditional(before) else stance


def _by_tail(words: Words, mention: Mention, left: list[str], right: list[str]) -> Stance:
    stance, end = mention.stance, mention.phrase[1]
    if stance is Stance.FIELD or (mention.form in _SHORT and stance is Stance.PASSING and not right):
        return stance
    is_question = words[end + len(right)] == "?"
    tail = cues.TAIL.match(" ".join(words.items[end : end + 12]))
    is_open = (
        stance is Stance.PASSING
        or (mention.stands_alone and stance in COMMITTING)
        or stance is Stance.LEANING
    )
    if tail and tail.lastgroup and is_open:
        said = _STANCES[tail.lastgroup]
        is_aside = said is Stance.NEGATED and right[:1] in ([","], ["-"], ["("]) and not mention.stands_alone
        if not is_aside:
            stance = _qualified(said, " ".join(left), is_noun=False)
            mention.stands_alone = False
    if stance not in COMMITTING:
        return stance
    clause = right[: next((at for at, word in enumerate(right) if word in _NEW_CLAUSE), None)]
    is_withdrawn = (
        stance is Stance.LEANING and not mention.stands_alone and cues.OBJECTION.search(" ".join(right))
    )
    if is_question or is_withdrawn or cues.PROVISO.search(" ".join(clause[:8])):
        return Stance.SUPPOSED
    return Stance.PAST if cues.RECOLLECTION.match(" ".join(clause)) else stance


def _mark_lists(mentions: list[Mention]) -> None:
    """Several actions that each open a line or a sentence are a menu, not several choices."""
    alone = [mention for mention in mentions if mention.stands_alone and not mention.link]
    has_heading = any(mention.stance is Stance.LISTED for mention in mentions)
    if len({mention.action for mention in alone}) + has_heading < 3:
        return
    first = alone[0]
    if first.start == 0 and first.stance is Stance.CHOSEN and alone[1].start - first.end > 4:
        # Not a menu, but an answer and then a story that goes on from it.
        for mention in alone[1:]:
            mention.stance = Stance.SUPPOSED
        return
    seen = set()
    for mention in alone:
        # A bare name after the whole menu is the answer to it.
        if mention.action not in seen or mention.stance is not Stance.CHOSEN:
            mention.stance = Stance.LISTED
        seen.add(mention.action)


def _mark_enumeration(words: Words, mentions: list[Mention]) -> None:
    """Lines that open with A), B), C) go through the options, or through the parts of a question."""
    items = [
        mention
        for mention in mentions
        if mention.form is Form.SYMBOL
        and words[mention.end] == ")"
        and (words[mention.start - 1] in ("\n", ":") or words[mention.start - 2] in ("\n", ":"))
    ]
    if len({mention.action for mention in items}) < 3:
        return
    seen = set()
    for mention in items:
        if mention.action not in seen:
            mention.stance, mention.link = Stance.LISTED, None
        seen.add(mention.action)
