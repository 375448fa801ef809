"""Stage 3, continued: an action given by its place in the list."""

from collections.abc import Iterator

from forensics.parsers.intent.prose import lexicon
from forensics.parsers.intent.prose.mention import Form, Mention
from forensics.parsers.intent.prose.vocabulary import Vocabulary
from forensics.parsers.intent.prose.words import Words

_NOUNS = frozenset({"option", "action", "choice", "number", "options", "actions", "tool"})
_LEADS = lexicon.OPTION_WORDS | {
    *"\n . : = ( - , and or is be with for not".split(" "),
    *"choose pick select take do use choosing boxed <action> <answer>".split(),
}


def find_option_numbers(words: Words, vocabulary: Vocabulary) -> Iterator[Mention]:
    names = vocabulary.space.names
    if vocabulary.has_numeric_names:
        return
    for index in sorted(words.where(str.isdecimal) + words.where(_NOUNS.__contains__)):
        found = (
            _figure(words, index, vocabulary)
            if words[index].isdecimal()
            else _spelt(words, index, len(names))
        )
        if found is None:
            continue
        number, start, end = found
        is_code = not words[start].isdecimal() or words[start - 1] in _NOUNS
        if 1 <= number <= len(names):
            yield Mention(start, end, Form.NUMBER, names[number - 1], is_code=is_code)
        elif is_code or words[start - 2] in ("action", "option"):
            # Option 0 may be the first of a list that counts from 0.
            yield Mention(start, end, Form.UNAVAILABLE if number else Form.DOUBTFUL, is_code=is_code)


def _figure(words: Words, index: int, vocabulary: Vocabulary) -> tuple[int, int, int] | None:
    """A number in digits, with its extent, unless it counts something. Among letters it needs its noun."""
    previous, following = words[index - 1], words[index + 1]
    is_led = previous in (_LEADS if vocabulary.meanings else _NOUNS)
    is_whole = following in lexicon.BOUNDARIES or (previous in ("option", "action") and following != "%")
    is_whole &= not (
        following == ":" and words.is_called(index + 2)
    )  # It counts steps: "Action 2: Find[oak]".
    return (int(words[index]), index, index + 1) if is_led and is_whole and len(words[index]) <= 3 else None


def _spelt(words: Words, noun: int, count: int) -> tuple[int, int, int] | None:
    """A number in words beside its noun: "the third option", "action six"."""
    previous, following, is_option = words[noun - 1], words[noun + 1], words[noun] == "option"
    if is_option and words[noun - 2] in ("the", ".", "\n") and previous in (*lexicon.ORDINALS, "last"):
        return count if previous == "last" else lexicon.ORDINALS.index(previous) + 1, noun - 1, noun + 1
    if words[noun - 2] == "the" and previous in lexicon.ORDINALS[1:] and following in ("on", "in", "."):
        return lexicon.ORDINALS.index(previous) + 1, noun - 1, noun + 1
    if words[noun] in ("options", "actions"):
        return None
    if following in lexicon.CARDINALS and (is_option or words[noun + 2] in lexicon.BOUNDARIES):
        return lexicon.CARDINALS.index(following) + 1, noun + 1, noun + 2
    return None
