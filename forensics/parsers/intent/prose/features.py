"""Stage 4: what the scorer is told of each mention: its form, its place, and the words around it.

The words of every mention are hidden, as "=" where it means the same and "@" where it does not, so that
nothing is learnt about any one action.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, takewhile

from forensics.parsers.intent.prose import lexicon
from forensics.parsers.intent.prose.classes import CLASS_OF
from forensics.parsers.intent.prose.mention import REMARKS, Form, Mention
from forensics.parsers.intent.prose.vocabulary import Vocabulary
from forensics.parsers.intent.prose.words import BREAKS, Words
from forensics.parsers.intent.scorer import Candidate

_REACH = 30
_PAUSES = frozenset({",", ";", ":", "-", "BUT", "BECAUSE", "SO"})
_SILENT = frozenset({"(", ")", "THE", "OPTION", "SURE", "HEDGE", "NOW"})
_PADDING = _SILENT | {"ALSO"}
_LATER_SIGNS = ("OOPS", "INSTEAD", "BUT", "PICK", "ANSWER", "SO", "BEST", "NOT", "WILL", "?")


def candidates_of(
    words: Words, mentions: list[Mention], vocabulary: Vocabulary, turn: int
) -> list[Candidate]:
    """`turn` is the offset at which the reply may first speak for someone else."""
    reply = _Reply(words, mentions)
    space = vocabulary.space.answer_type or ("letters" if vocabulary.is_multiple_choice else "names")
    shared = [
        f"space {space} {min(len(vocabulary.space.names), 3)}",
        f"finished {words.ends_a_sentence}",
    ]
    candidates = []
    for mention, likeness in zip(mentions, _likenesses(mentions, reply), strict=True):
        form = f"{mention.form.name} {mention.is_code}"
        features = [
            *shared,
            f"form {form} {space}",
            f"glossed {form} {mention.phrase != (mention.start, mention.end)} {mention.number_mismatch}",
            *(f"trait {mention.form.name} {trait}" for trait in mention.traits),
            *reply.around(mention),
            *likeness,
        ]
        if marker := mention.marker:
            features += (f"marker {mention.fills_marker} {fact}" for fact in (marker.kind, marker.firm, form))
        if mention.form is not Form.WHOLE and words.span(mention.start, mention.end)[0] > turn:
            features += ("later turn", f"later turn {space}", f"later turn at {_size(turn // 8)}")
        candidates.append(Candidate(mention.meant, list(dict.fromkeys(features))))
    return candidates


def _likenesses(mentions: list[Mention], reply: "_Reply") -> list[list[str]]:
    """How many rivals stand among the same words, as in a menu or a review of each option."""
    found: list[list[str]] = [[] for _ in mentions]
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, mention in enumerate(mentions):
        if mention.action:
            for frame in reply.frames(mention):
                groups[frame].append(index)
    for (side, *near), group in groups.items():
        actions = [mentions[index].action for index in group]
        for at, index in enumerate(group):
            earlier, later = (min(len(set(some) - {actions[at]}), 2) for some in (actions[:at], actions[at:]))
            fact = f"alike {side} {earlier} {later}"
            found[index] += (fact, f"{fact} {near}", f"{fact} again {actions[at] in actions[:at]}")
    symbols = [(at, one.action) for at, one in enumerate(mentions) if one.form is Form.SYMBOL and one.action]
    for run in _in_turn(symbols):
        for place, index in enumerate(run):
            found[index].append(f"in turn {min(place, 2)} {min(len(run) - 1 - place, 2)}")
    return found


def _in_turn(symbols: list[tuple[int, str]]) -> list[list[int]]:
    """The indices of the symbols, in runs such as A, B, C."""
    runs: list[list[int]] = []
    following = ""
    for index, symbol in symbols:
        if symbol != following:
            runs.append([])
        runs[-1].append(index)
        following = chr(ord(symbol[-1]) + 1)
    return runs


class _Reply:
    """The words, with one token in place of each mention."""

    def __init__(self, words: Words, mentions: list[Mention]) -> None:
        hidden = {one.phrase[0]: one for one in mentions if one.form not in REMARKS}
        self.words = words
        self.tokens: list[str] = []
        self.places: list[int] = []
        """Where each word is among the tokens."""
        self.hidden: dict[int, Mention] = {}
        end = 0
        for index, word in enumerate(words.items):
            self.places.append(len(self.tokens))
            if mention := hidden.get(index):
                self.hidden[len(self.tokens)], end = mention, mention.phrase[1]
                self.tokens.append("@")
            elif index >= end:
                self.tokens += word.split(" ")
        self.places.append(len(self.tokens))
        self.kinds = list(map(_kind, self.tokens))
        self.breaks = [at for at, token in enumerate(self.tokens) if token in BREAKS]

    def frames(self, mention: Mention) -> Iterator[tuple[str, ...]]:
        start, end = (self.places[min(index, len(self.words))] for index in mention.phrase)
        yield "form", mention.form.name
        for side, kinds in (
            ("<", self.kinds[max(0, start - 6) : start][::-1]),
            (">", self.kinds[end : end + 6]),
        ):
            telling = (
                kind for kind in takewhile(lambda kind: kind not in BREAKS, kinds) if kind not in _PADDING
            )
            yield side, *islice(telling, 2)

    def around(self, mention: Mention) -> Iterator[str]:
        start, end = (self.places[min(index, len(self.words))] for index in mention.phrase)
        if mention.form is Form.WHOLE:
            return
        low, high = max(0, start - 2 * _REACH), end + 2 * _REACH
        tokens, kinds = self.tokens[low:high], self.kinds[low:high]
        for at in range(low, low + len(tokens)):
            if at in self.hidden and self.hidden[at].meant == mention.meant:
                tokens[at - low] = kinds[at - low] = "=="
        left, left_kinds = ([*side[: start - low][::-1], "^"] for side in (tokens, kinds))
        right, right_kinds = ([*side[end - low :], "$"] for side in (tokens, kinds))
        before, after = _sentence(left), _sentence(right)
        yield from _side("<", left, left_kinds, before)
        yield from _side(">", right, right_kinds, after)
        near, far = (
            [kind for kind in side[:12] if kind not in _SILENT] for side in (left_kinds, right_kinds)
        )
        form = mention.form.name
        yield f"{form} opens {min(start, 2)} {right[0]}"
        yield f"{form} opens {min(start, 2)} {right[0]} {far[1:2]} {self.words.ends_a_sentence}"
        yield f"between {left[0]} {right[0]}"
        yield f"between kinds {near[:1]} {far[:1]}"
        yield f"between kinds {near[:2]} {far[:1]}"
        yield f"between kinds {near[:1]} {far[:2]}"
        yield f"{form} after {near[:1]}"
        yield f"{form} before {far[:1]}"
        if mention.form in REMARKS:
            own = [token if token == "@" else _kind(token) for token in self.tokens[start:end]]
            yield from _bag(f"own {form}", [*own, *self.tokens[start:end]])
            yield f"own {form} {own}"
        elif mention.is_prose or mention.form is Form.NAME:
            yield f"own {form} {_ending(self.words[mention.start])} {_size(mention.end - mention.start)}"
        index = bisect_left(self.breaks, start)
        to_come = len(self.breaks) - bisect_left(self.breaks, end)
        yield f"from start {_size(start)}"
        yield f"to end {_size(len(self.tokens) - end)}"
        yield f"sentences {min(index, 2)} {min(to_come, 3)} {self.words.ends_a_sentence}"
        yield f"sentences to come {_size(to_come)}"
        yield f"sentence {min(before, 3)} {min(after, 3)} {left[before]} {right[after]}"
        yield from (f"later {sign}" for sign in _LATER_SIGNS if sign in right_kinds[after:])


def _side(side: str, tokens: list[str], kinds: list[str], length: int) -> Iterator[str]:
    """Each list leads away from the mention, and its first `length` items are in the same sentence."""
    yield from _runs(side, tokens[:3])
    yield from _runs(f"{side} kinds", [kind for kind in kinds[:12] if kind not in _SILENT][:5])
    yield from (f"{side} {at} {token}" for at, token in enumerate(tokens[1:4]))
    yield from (f"{side} {at} kind {kind}" for at, kind in enumerate(kinds[: min(6, length + 1)]))
    clause = next((at for at, kind in enumerate(kinds[:length]) if kind in _PAUSES), length)
    telling = [kind for kind in kinds[:length] if kind not in _SILENT and kind[0] != "~"]
    yield from _bag(f"{side} clause", kinds[:clause])
    yield from _bag(f"{side} sentence", kinds[clause:length])
    yield from _bag(f"{side} pair", map(" ".join, pairwise(telling[:12])))
    yield from _runs(f"{side} telling", telling[:3])
    yield from _runs(f"{side} edge", kinds[:length][:-3:-1])
    yield f"{side} length {_size(length)}"
    skip = next((at for at in range(length, len(tokens)) if tokens[at] not in BREAKS), length)
    beyond = kinds[skip : skip + _sentence(tokens[skip:]) + 1]
    yield from _bag(f"{side} beyond", (kind for kind in beyond if kind.isupper() or kind in ("@", "==", "?")))
    yield from _runs(f"{side} beyond", beyond[:2])


def _sentence(tokens: list[str]) -> int:
    limit = min(_REACH, len(tokens) - 1)
    return next((at for at in range(limit) if tokens[at] in BREAKS), limit)


def _runs(name: str, tokens: list[str]) -> Iterator[str]:
    for token in tokens:
        name = f"{name}|{token}"
        yield name


def _bag(name: str, tokens: Iterable[str]) -> Iterator[str]:
    return map(f"{name} ".__add__, tokens)


def _size(count: int) -> int:
    return min(count.bit_length(), 9)


@lru_cache(maxsize=50_000)
def _kind(token: str) -> str:
    """Its class. Failing that, itself if it is a function word or a mark, or else only its ending."""
    if token in CLASS_OF:
        return CLASS_OF[token]
    if token in lexicon.FUNCTION_WORDS or not token[0].isalnum():
        return token
    return "~0" if token[0].isdigit() else f"~{_ending(token)}"


def _ending(word: str) -> str:
    return next((ending for ending in ("ing", "ed", "ly", "s") if word.endswith(ending)), "")
