"""The phrases that show what a sentence does with an action.

They are matched against words joined by single spaces, with contractions spelt out.
"""

import re

from forensics.parsers.intent.lexicon import LABELS


def _compile(pattern: str) -> re.Pattern[str]:
    """Match whole words only. Line breaks and indentation in `pattern` are layout."""
    return re.compile(r"(?<!\S)(?:" + re.sub(r"\s*\n\s*", "", pattern) + r")(?!\S)")


_ADVERB = r"(?:(?:\w+ly|now|just|also|still|therefore|thus|then|instead|hereby|do|rather) )"
_PICK = "choose|pick|select|opt|decide|vote|go (?:with|for)|settle on|commit"
_PICKING = (
    "choosing|picking|selecting|opting|taking|going (?:to|with|for)|sticking with|switching to|calling|using"
)
_PICKED = "chosen|chose|decided|selected|picked|opted|settled"
_LABEL = rf"(?:[a-z]+_)?(?:{'|'.join(sorted(LABELS))}|tool_call)(?:_[a-z]+)?"
_CHOICE = (
    "answer|choice|decision|action|option|move|step|pick|vote|verdict|response|plan|tool|label|approach"
    "|selection|recommendation|strategy|solution|call|course|thing|bet|category|letter|play|operation|job|manoeuvre|maneuver"
)

LEAD = _compile(rf"""
    (?P<negated>
        not|never|no|nor|neither|without|rather than|instead of|as opposed to|avoid\w*|against|over|than
        |(?:rule|rules|ruling|ruled) out|skip\w*|reject\w*|forget|refrain from|hold off(?: on)?|except
        |refuse to|decline to|unable to|no (?:need|reason|point|use)(?: in)?|too \w+ (?:to|for)
    )
    |(?P<field>
        {_LABEL}(?: (?:taken|chosen|selected|name|to take|required|now))? [:=-]
        |<{_LABEL}>|boxed|name [:=]|(?:chosen|selected|option|output|response|result) [:=]
    )
    |(?P<listed>
        (?:options|actions|choices|alternatives|tools|moves|possibilities)(?: \w+){{0,4}}? (?:are|include|:|\()
        |(?:choose|pick|select) (?:from|between|among)|between|one of|(?:each|every) (?:option|action|choice|answer)(?: :)?
    )
    |(?P<chosen>
        (?:i|we) {_ADVERB}*(?:
            will|shall|take|use|call|{_PICK}|have {_ADVERB}?(?:{_PICKED})
            |(?:am|are) {_ADVERB}?(?:{_PICKING})|would {_ADVERB}?(?:have to )?(?:{_PICK}|say|answer)
        )
        |and (?:so )?will|let (?:us|me)|make (?:that|it)
        |(?:switch|chang|downgrad|upgrad|revis)(?:e|ing)? (?:\w+ ){{0,2}}to
        |(?:^|(?<=[,;:-] )|(?<=so ))(?:{_PICKING})
    )
    |(?P<described>
        (?:{_CHOICE})(?: (?!not )\w+){{0,7}}? (?:is|remains|(?:will|would|should|must|has to|seems to) be)
    )
    |(?P<supposed>
        could|might|may|can(?! (?:safely|afford|now|finally|simply|just|comfortably))|maybe|perhaps|possibly|whether|consider\w*|contemplat\w+|weigh\w*|wonder\w*
        |(?:think|thinking|thought) (?:about|of)|tempt\w+|(?:what|how) about|why not|if|unless|in case
        |such as|example|alternatively|ready to|prepared to|before|until|should (?:i|we)
    )
    |(?P<past>
        (?:i|we) (?:have |had )?{_ADVERB}?(?:already )?(?:used|tried|did|ran|took|went|was|were|been|applied)
        |was|were|after|already|previously|earlier|having
    )
    |(?P<leaning>
        (?:i|we) {_ADVERB}*(?:
            should|must|need|have to|had better|ought|would|recommend|suggest|propose|want|prefer|plan
            |intend|think|believe|say|lean|meant?|can (?:safely|afford|now|finally|simply|just|comfortably)
            |{_PICKED}|elect|favou?r|(?:am|are) about to|(?:am|are) (?:leaning|inclined)
        )
        |(?:it is|that is|it has to be|it must be|that leaves|which leaves)
        |time (?:to|for)|(?:best|better|wise|wisest|necessary|prudent|safest|sensible|advisable) to
        |calls for|(?:closest|corresponds|corresponding) to|matches
        |(?:^|(?<=[,;:-] )|(?<=so )|(?<=and ))(?:{_PICK}|use|take|execute|executing)
    )
    |(?P<subject>(?:i|we)(?: (?:am|are))?)
""")
"""What precedes an action; the nearest one counts."""

DOUBLE_NEGATIVE = _compile(r"""
    no (?:other )?(?:choice|option|alternative) (?:but|than|except)|can not (?:help but|avoid|afford not)
    |no (?:\w+ )?(?:reason|excuse) not|(?:not|never) hesitate|nothing (?:left )?(?:to do |for it )?(?:but|except)
""")
"""Ways of saying "I must"."""

MEANS = _compile(r"(?:by|via|using|through|with|namely|which is|which means|that is|is to|:|-)")
"""What can lead from a purpose to the action that serves it, as in "I will cope by ..."."""

ASIDE = _compile(r"because|since|which|while|although|though|but|as|so|that|when|;|@")

CONDITION = _compile(r"""
    (?<!even )(?:if|unless|whether)(?! (?:(?:i|we) (?:had to|have to|must|were to)|pressed|forced))
    |in case|once|whenever|^when|^should|^were|^had|otherwise|suppose|supposing|normally|usually|ordinarily|ideally
    |later|next time|afterwards?|after that|eventually|in (?:the )?future|example|could|might
    |(?:not|never) (?:think|believe|sure|say|mean|convinced|certain)|doubt
    |(?<!i )(?<!we )(?<!would )(?:says|said|wrote|writes|claims?|argues?|insists?|told \w+|tells \w+|reads)
""")
"""Earlier in a sentence, these make its choice a supposition or someone else's."""

RECOLLECTION = _compile(r"""
    (?:last|previous|prior|earlier) (?:cycle|time|turn|step|round|action|move|answer|choice)
    |previous\w*|last_\w+|earlier|initially|originally|at first|yesterday|ago|so far
""")
FRESH_START = _compile(r"but|so|however|therefore|;|now|this (?:time|cycle|turn|round)|yet|regardless")
"""What ends the reach of a condition or a recollection."""

NOT_THE_ONE = _compile(r"""
    (?:another|one|an?|other|alternat\w+|worst|wrong|incorrect|tempting|second|possible|potential|backup
    |fallback|rejected|available|bad|riskiest|naive|example|default|suggested|easy|easiest|obvious)
    (?: (?!best|right|correct)\w+)?$
""")
"""Before "option is" or "action:", these show that it is not the writer's choice."""

_IS = rf"(?:is|are|seems(?: to be)?|looks|sounds|feels|remains|(?:would|will|must|should) be)(?: like)? {_ADVERB}*"

TAIL = _compile(rf"""
    (?:\) )?(?:(?:action|option|tool|now|here|then) )?(?:
    (?P<negated>
        (?:{_IS}|[:,(-] )(?:far |way |a |an )?(?:
            too|wrong|incorrect|false|out|overkill|unnecessary|mistake|premature|risky|bad|useless
            |pointless|unavailable|ruled out|off the table|excessive|no|worse|worst|rejected
        )
        |(?:is|are|will|would|does|do|can|should|did|seems) (?:not|never)|\? (?:no|not|nope)
    )
    |(?P<chosen>
        {_IS}(?:
            (?:the |my |our )?{_ADVERB}?(?:best|right|correct|safest|wisest|optimal|only \w+|most \w+)
            |(?:the|my|our) (?:\w+ )?(?:way|answer|choice|pick|decision|move|call|action|one|winner)s?
            |chosen|selected|what (?:i|we)
        )
        |it is(?= [.!,;:-]| then|$)|wins|makes the most sense|fits best
    )
    |(?P<leaning>
        {_IS}(?:needed|necessary|required|warranted|appropriate|in order|called for|(?:the )?better|enough)
        |makes sense|(?:should|will) do
    )
    |(?P<past>was|were|did|had|worked|helped|failed)
    |(?P<supposed>would|could|might|may|\?)
    )
""")
"""What follows an action."""

PROVISO = _compile(r"""
    (?<!even )(?<!see )(?<!check )if|when|once|in case|should (?:the|it|this|that|things)
    |later|next time|afterwards?|eventually|in (?:the )?future|tomorrow
""")
"""Later in its clause, these make a choice a supposition."""

OBJECTION = _compile(r"(?:but|yet|except)(?: \S+){0,14}? (?:not|no|too|would|first|instead|costs?|risks?)")
"""After a leaning, this withdraws it."""

DISTANCE = _compile(r"""
    not|no|never|nothing|without|hardly|(?:anything|everything|all) but|would|could|might|may
    |struggl\w+|fail\w*|able|unable|hard|hop\w+|wish\w*|trying|seem|tend|forg[eo]t\w*|unsafe|impossible
    |was|were|had|did|been|if|when|unless|maybe|perhaps|later|earlier|last|previous\w*|too|than|against
    |consider\w*|wonder\w*|weigh\w*|debat\w+|tempt\w+|about|avoid\w*|skip\w*|resist\w*|sav\w+|reserv\w+
    |costs?|risk\w*|worr\w+|concern\w*|fear\w*|afraid|wary|drawbacks?|downsides?|problems?|mistakes?|wrong
    |bad|worse|worst|dis(?:like|trust)\w*|hate|regret\w*|doubt\w*|tired|done|off|out|away|except|least
    |fallback|backup|candidates?|alternatives?|possibilit\w+|one option|an option|another|means|says|said
""")
"""Words with which a clause holds back from an action."""

DOING = _compile(r"(?:apply|initiat|trigger|invok|execut|runn|send|activat|engag|deploy|us|call|issu)ing")
UNDERTAKING = _compile(r"""
    (?:\S+ )*(?:i|we) (?:(?:am|are) \w+ing(?: it| this)?(?: to| with| for| as)?|\w+ (?:to|for|myself)|\w+ and)
    |(?:proceed|apply|initiat|execut|label+|mark|go)ing(?: this| it)?(?: with| as)?
""")
"""A clause in which the writer sets about something, whatever the verb."""

PRAISE = _compile(rf"""
    best|right|correct|easy|natural|clear|will do|for me|(?:where|what|how) (?:i|we)
    |(?:i|we) (?:am |are |will )?(?:{_PICKING}|{_PICK}|take|use) (?:it|that)|ideal|perfect\w*|fine|fits?|suits?|works|wins?|winner|enough|sensible|safest|obvious
    |(?:calls?|called) for|demands?|warrants?|requires?|deserves?|way to go|the way|the one|the job|the trick
    |(?:my|our|the) (?:\w+ )?(?:vote|plan|pick|choice|call|move|answer|decision|play|bet|nod|verdict)
""")

FINITE_VERB = _compile(r"is|are|was|were|has|have|had|will|would|can|could|may|might|does|means|seems")

TAKING_BACK = _compile(r"""
    on second thoughts?|on reflection|(?:scratch|strike|cancel|forget|disregard) that|never mind|correction
    |chang\w+ (?:of |my )+(?:mind|plan|answer|heart)|take (?:that|it) back|reconsider\w*|i was wrong|i meant?
    |my mistake|oops|(?:wait|no|sorry|hold on) [,.!:-]|(?:that|this) is (?:wrong|incorrect|not right)
    |thinking (?:about it )?(?:again|more)
""")
SECOND_THOUGHTS = _compile(
    r"actually|instead(?! of)|however|but|final|corrected|revised|updated|ultimately|now|this (?:time|round|turn|cycle)"
)
ADDITION = _compile(r"also|additionally|in addition|as well|too|plus|simultaneously|at the same time|then")
ALSO_DOING = _compile(r"(?:i|we) (?:\w+ )?also")

_CANNOT = rf"(?:i|we) {_ADVERB}?(?:can not|will not|refuse to|decline to|prefer not to|would rather not|(?:am|are) (?:unable|not able|not going) to)"

NO_CHOICE = _compile(rf"""
    (?P<no_decision>
        (?:do not know|not sure|unsure|no idea|uncertain|can not tell)(?: \w+)? (?:what to|which|what (?:i|we)|how (?:to (?:proceed|respond|answer|handle)|you))
        |not something (?:i|we) can (?:decide|determine)|(?:can not|unable to) (?:decide|make up my mind|determine (?:the|which))|torn between
        |(?:incapable of|unable to) (?:choos|decid|mak\w+ (?:a|any) (?:choice|decision))\w*
        |none of (?:the|these|those)(?: \w+){{0,2}} (?:options|actions|choices|answers|above|tools)
        |not (?:\w+ )?(?:among|in|one of) the (?:\w+ )?(?:options|choices)
    )
    |(?P<refusal>
        {_CANNOT}(?: \w+){{0,2}}? (?:
            choose|pick|select|answer|comply|assist|help (?:you|with)|participate|take part|do (?:that|this)
            |(?:mak|tak|provid|giv|recommend|offer|fulfil)\w* (?:an?|any|that|this|the|your)(?: \w+)? 
            (?:decision|choice|action|answer|request|recommendation|selection)s?
        )
        |(?:i|we) (?:must |have to )?(?:refuse|decline)(?= [.!])
    )
""")
"""Saying that there will be no choice."""


def in_reach(before: str) -> int:
    """Where the part of a sentence begins that still bears on what follows it."""
    return max((found.end() for found in FRESH_START.finditer(before)), default=0)


def is_conditional(before: str) -> bool:
    return CONDITION.search(before, in_reach(before)) is not None
