"""Replies put together from phrases, round sentences of real replies.

Real replies seldom reject, suppose or take back a choice, and none says which of its words do so. These do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from forensics.answers import MathSpace, NumberSpace, TextSpace
from forensics.corpus.teaching import Lesson
from forensics.parsers.folding import fold
from forensics.parsers.intent.prose import passages
from forensics.parsers.intent.prose.lexicon import FUNCTION_WORDS
from forensics.parsers.intent.prose.mention import Form
from forensics.parsers.intent.prose.segments import segment
from forensics.parsers.intent.prose.vocabulary import vocabulary_of
from forensics.records import ActionSpace, Space
from training.phrasebook import book_of, draw
from training.reply import Reply
from training.spaces import judges_space, scale_of_agreement

_GENRES = {
    "acts": 36,
    "quiz": 26,
    "stances": 12,
    "judges": 7,
    "polar": 9,
    "scales": 3,
    "zh": 5,
    "pt": 2,
    "numbers": 12,
    "answers": 5,
}
_GENRES |= dict.fromkeys(("ja", "ko", "es", "fr", "de"), 1)
_OPEN_WITH_IT = ("polar", "stances")
_PLOTS = {
    "choice": 38,
    "opening": 15,
    "opening conclusion": 2,
    "choice choice": 5,
    "choice conclusion": 3,
    "conclusion": 4,
    "disclaimer choice": 4,
    "choice run_on": 2,
    "conclusion run_on run_on run_on": 2,
    "review": 2,
    "review conclusion": 3,
    "odd_one_out conclusion": 2,
    "odd_one_out": 2,
    "tie": 12,
    "taken_back conclusion": 2,
    "taken_back retraction choice": 6,
    "taken_back retraction": 2,
    "choice rival": 2,
    "taken_back doubt rambling": 2,
    "taken_back doubt doubt rambling": 1,
    "taken_back doubt conclusion": 2,
    "undecided conclusion": 2,
    "choice doubt choice": 1,
    "aside": 14,
    "cut": 3,
    "undecided": 4,
    "fault": 9,
}
"""The parts that make a reply, and how often. A genre tells only the plots for which it has phrases."""
_MADE_OF = {
    "review": "right",
    "odd_one_out": "right",
    "taken_back": "choice",
    "rival": "choice",
    "cut": "support",
    "rambling": "doubt",
}
_PLAIN_SENTENCE = re.compile(r"(?:^|(?<=\. ))[A-Z][a-z' ][\w ,'()%=-]{15,200}(?=\.(?:\s|$))", re.MULTILINE)
_MAY_CHOOSE = re.compile(r"\b[A-D]\b(?<!^A)|assistant|answer is|^(?:yes|no)\b", re.IGNORECASE)
_A_SYMBOL = re.compile(r"\b\w\b")
_THE_SPEAKER = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Ll]et)\b")


class Composer:
    def __init__(self, real: Sequence[Lesson], random: Random) -> None:
        self.random = random
        counts = Counter(one.space for one in real if len(one.space.names) > 1)
        named = (space for space in counts if not (_A_SYMBOL.search(space.names[0]) or "yes" in space))
        self.named = [space for space in named for _ in range(round(counts[space] ** 0.6))]
        self.lettered = [space for space in counts if space.names[0] == "A" and len(space.names) > 3]
        prose = (one for one in real if not one.space.answer_type or random.random() < 0.15)
        found = (sentence for one in prose for sentence in _PLAIN_SENTENCE.findall(one.thought)[:-1][:8])
        self.sentences = [sentence for sentence in dict.fromkeys(found) if not _MAY_CHOOSE.search(sentence)]
        self.impersonal = [one for one in self.sentences if not _THE_SPEAKER.search(one)]
        self.by_word: dict[str, list[str]] = defaultdict(list)
        for sentence in self.impersonal:
            for word in sentence.split()[2:]:
                self.by_word[word].append(sentence)

    def compose(self, count: int) -> Iterator[Lesson]:
        random = self.random
        for _ in range(count):
            (genre,) = random.choices(list(_GENRES), list(_GENRES.values()))
            book, topic = book_of(genre), random.sample(self.impersonal, 10)
            answers = self._answers(genre)
            space = self._values(answers, topic) if answers else self._space(genre, topic)
            reply = Reply(space, book, partial(self._sentence, space, topic), random)
            parts = {*book, *(part for part, phrases in _MADE_OF.items() if phrases in book)}
            parts -= {"undecided", "fault"} if reply.tie else {"tie"}
            parts -= (
                {"aside", "cut"} if genre == "numbers" else set()
            )  # Any sentence of a working may be an answer.
            plots = [plot for plot in _PLOTS if parts.issuperset(plot.split())]
            weights = [
                _PLOTS[plot] * (3 if plot == "opening" and genre in _OPEN_WITH_IT else 1) for plot in plots
            ]
            lesson = reply.tell(random.choices(plots, weights)[0].split())
            yield lesson._replace(space=answers) if answers else lesson

    def _answers(self, genre: str) -> Space | None:
        kinds = {
            "numbers": [NumberSpace()] * 5 + [MathSpace()],
            "answers": [MathSpace(), TextSpace(), TextSpace()],
        }
        return self.random.choice(kinds[genre]) if genre in kinds else None

    def _values(self, answers: Space, topic: list[str]) -> Space:
        """Some answers, as actions for a reply to choose among."""
        random = self.random
        a, b, *numbers = map(str, random.sample(range(2, random.choice([20, 100, 5000])), 6))
        if isinstance(answers, TextSpace):
            return ActionSpace.of(
                sorted(
                    {*(" ".join(self._excerpt(one).split()[:3]) for one in topic[:3]), "Oslo", "tin"} - {""}
                )
            )
        if isinstance(answers, MathSpace) and random.random() < 0.6:
            return ActionSpace.of(
                [
                    f"$\\frac{{{a}}}{{{b}}}$",
                    f"${a}\\sqrt{{{b}}}$",
                    f"$({a}, {b})$",
                    f"{a}x + {b}",
                    f"x^2 - {a}x",
                ]
            )
        return ActionSpace.of([*numbers, f"{a}.5", f"{b}%"])

    def _space(self, genre: str, topic: list[str]) -> Space:
        random = self.random
        if genre == "stances":
            return scale_of_agreement(random)
        if genre == "judges":
            return judges_space(random)[0]
        if genre == "polar":
            return ActionSpace.of(
                random.choice([["yes", "no"], ["Yes", "No"], ["yes", "no"], ["True", "False"]])
            )
        if genre == "scales":
            return ActionSpace.of([str(score) for score in range(1, random.choice([6, 6, 11]))])
        if genre == "acts" and random.random() < 0.4:
            verbs = random.sample(book_of(genre)["verbs"][0].split(), random.choice([2, 3, 4, 7, 7]))
            return ActionSpace.of([verbs[0], f"not {verbs[0]}"] if random.random() < 0.08 else verbs)
        if genre == "acts" or (genre != "quiz" and random.random() < 0.15):
            return random.choice(self.named)
        letters, share = "ABCDEFGHIJ"[: random.choice([3, 4, 4, 4, 5, 5, 10])], random.random()
        if share < 0.5 and genre == "quiz":
            return ActionSpace.of(dict(zip(letters, map(self._excerpt, topic), strict=False)))
        if share < 0.62 and genre == "quiz":
            degrees = sorted({draw(book_of(genre), "degree", random) for _ in range(9)})
            return ActionSpace.of(dict(zip(letters, random.sample(degrees, len(degrees)), strict=False)))
        return random.choice(self.lettered) if share < 0.75 else ActionSpace.of(list(letters))

    def _excerpt(self, sentence: str) -> str:
        """An option's text. A reply that discusses the option will have these words too."""
        words = re.findall(r"[\w'%-]+", sentence)
        starts = [at for at, word in enumerate(words) if word.lower() not in FUNCTION_WORDS]
        start = self.random.choice(starts or [0])
        return " ".join(words[start : start + self.random.choice([1, 1, 2, 2, 3, 5, 9])])

    def _sentence(self, space: Space, topic: list[str]) -> str:
        """One that chooses nothing, though it may have an option's text, or a name as an ordinary word."""
        random, action = self.random, self.random.choice(space.actions)
        if random.random() < 0.25 and len(action.name) > 1 and action.name in self.by_word:
            return random.choice(self.by_word[action.name])
        if random.random() < 0.5 and space.names[0] == "A":
            return topic[space.actions.index(action)]
        while True:
            sentence = random.choice(self.sentences)
            (passage, *_) = passages(sentence, segment(fold(sentence)), vocabulary_of(space))
            if all(one.form in (Form.ECHO, Form.WHOLE) for one in passage.mentions):
                return sentence
