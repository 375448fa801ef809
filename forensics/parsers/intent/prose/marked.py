"""A choice that needs no scorer: the reply marks it, or consists of it, and nothing can take it back."""

from forensics.parsers.intent.prose.classes import CLASS_OF
from forensics.parsers.intent.prose.mention import Form, Mention, Outcome
from forensics.parsers.intent.prose.words import Words

_EXACT = (Form.NAME, Form.SYMBOL, Form.WORDING, Form.VALUE)
_QUALIFIERS = ("NOT", "AVOID", "IF", "MAY", "WOULD", "WRONG", "EXAMPLE", "EARLIER", "SAID", "OR", "AND")


def marked_choice(words: Words, mentions: list[Mention]) -> Mention | None:
    if len(mentions) == 2 and mentions[0].action and mentions[0].form in _EXACT:
        start, end = mentions[0].phrase
        if all(word in "().\n" for word in words.items[:start] + words.items[end:]):
            return mentions[0]
    marked = [one for one in mentions if one.marker and one.marker.firm]
    if not marked or len({one.meant for one in marked}) > 1:
        return None
    last = marked[-1]
    if not (last.fills_marker and last.action and last.form in _EXACT and last.marker):
        return None
    rest = [word for word in words.items[last.phrase[1] :] if word.isalnum() or word == "?"]
    is_reopened = any(
        CLASS_OF.get(word) in ("OOPS", "INSTEAD", "BUT", "ANSWER") or word == "?" for word in rest
    )
    # What follows "####", or stands in another field of an object, is only a remark.
    is_opposed = last.marker.kind not in ("hashes", "field") and any(
        one.meant not in (last.meant, Outcome.UNCLEAR) for one in mentions if one.end > last.start
    )
    lead = words.before(last.phrase[0], 8 if last.marker.kind not in ("label", "field", "hashes") else 0)
    is_qualified = any(CLASS_OF.get(word.split(" ")[-1]) in _QUALIFIERS for word in lead)
    is_a_step = last.form is Form.WORDING and rest  # A boxed value may be only a step of the working.
    return None if is_reopened or is_opposed or is_qualified or is_a_step else last
