"""One composed reply.

A slot of `$` and a letter is an action in the role that `_ROLES` gives that letter, or with `u` one that is
not on offer. A second letter says how it is put: by `n`ame, by `d`escription, as a `l`ine of the menu, as a
`v`erb, as a `g`erund, or as the one who is `j`udged, or in other `w`ords. `$cm` mentions the chosen action
without choosing it, and `$a` is the action under review. `Reply._other` has the remaining slots.
"""

import re
from collections import Counter
from collections.abc import Callable
from random import Random

from forensics.corpus.teaching import NO_CHOICE, Lesson, Meant
from forensics.parsers.intent.prose.lexicon import FUNCTION_WORDS
from forensics.parsers.intent.prose.mention import Outcome
from forensics.records import Action, Space, Span
from training.phrasebook import Book, draw

_ROLES = {"c": "chosen", "s": "chosen", "n": "negated", "h": "hypothetical", "p": "past", "r": "revision"}
_SLOT = re.compile(r"\$(why|top|low|aside|[fFMOLIiRx]|[acnhprmsu][ndlvgjmw]?)")
_STRANGERS = ("restart_system", "call_vendor", "purge_cache", "take_a_break", "add_workers", "open_portal")
_DECIDING = ("choice", "opening", "conclusion", "run_on", "review", "tie", "rival")
_UNDECIDED: dict[str, set[Meant]] = {
    "fault": {Outcome.FAULT},
    "undecided": NO_CHOICE,
    "rambling": {Outcome.UNCLEAR},
    "odd_one_out": NO_CHOICE,
    "retraction": NO_CHOICE,
}


class Reply:
    def __init__(self, space: Space, book: Book, sentence: Callable[[], str], random: Random) -> None:
        """`sentence` gives one that chooses nothing."""
        self.space, self.book, self.sentence, self.random = space, book, sentence, random
        self.tie = next((one for one in space.actions if re.search("Tie|equal", one.description)), None)
        sides = [one for one in space.actions if one is not self.tie]
        self.chosen, *self.others = random.sample(sides, len(sides))
        self.taken_back = self.reviewed = self.others[0]
        self.text, self.is_supported = "", False
        self.numbering = random.choice(
            ["", "", "", "", "", "", "", "", "", "", "", "", "{}. ", "Step {}: ", "- "]
        )
        self.count = 0
        self.roles: list[tuple[Span, str]] = []

    def tell(self, plot: list[str]) -> Lesson:
        random, ending = self.random, plot[-1]
        if ending == "tie" and self.tie:
            self.chosen, self.others = self.tie, [self.chosen, *self.others]
        self.is_supported = set(plot) <= {"choice", "opening", "conclusion", "disclaimer"}
        self._pad(0 if plot[0] == "opening" else random.choice([0, 0, 0, 0, 1, 1, 2, 2, 3, 6, 10]))
        for part in plot:
            self._part(part, plot)
            counts = [0, 0, 0, 1, 1, 2, 3, 5, 8, 12] if part == "opening" else [0, 0, 0, 0, 1, 1, 2, 5]
            is_last = part in ("cut", "rambling") or (part == "conclusion" and random.random() < 0.7)
            self._pad(0 if is_last else random.choice(counts))
        text = self.text.rstrip()
        if ending in ("choice", "opening", "run_on") and random.random() < 0.15:  # Cut off after its choice.
            text = self.text + " ".join(self.sentence().split()[:-2])
        elif ending == "aside" and random.random() < 0.2:
            text = text[: text.rfind(" ", 0, random.randrange(len(text) // 2, len(text)) + 1)] or text
        elif ending == "opening" and random.random() < 0.15:
            text = text.removesuffix(".")
        if (style := random.random()) < 0.06:
            text = text.lower() if style < 0.04 else text.upper()
        # Of two choices with nothing to set them apart, each is the label half of the time.
        meant = random.choice([self.chosen, self.taken_back]) if ending == "rival" else self.chosen
        allowed = {meant.name} if ending in _DECIDING else _UNDECIDED.get(ending, {None})
        return Lesson(text, self.space, allowed, 0.0002, self.roles)

    def _part(self, part: str, plot: list[str]) -> None:
        if part in ("review", "odd_one_out"):
            for action in self.space.actions:
                self.reviewed = action
                verdict = "right" if (self.reviewed is self.chosen) == (part == "review") else "wrong"
                role = "negated" if verdict == "wrong" else "chosen" if part in ("review", plot[-1]) else ""
                self._say(self._phrase(verdict), {"a": role})
        elif part == "cut":
            self._say(self._phrase("choice").partition("$c")[0])
        elif part == "rambling":
            self._say(" ".join(self.sentence().split()[:-1]))
        elif part in ("taken_back", "rival"):
            role = "revision" if "retraction" in plot else "chosen"
            self._say(self._phrase("choice").replace("$c", "$r"), {"r": role})
        elif part == "run_on":
            self.taken_back = self.random.choice(self.others)
            self._say(self._phrase(part), {"r": "run_on"})
        else:
            self._say(self._phrase(part))

    def _pad(self, count: int) -> None:
        for _ in range(count):
            if (share := self.random.random()) < 0.35:
                self._say(self._phrase("aside"))
            elif share < 0.5 and self.is_supported and "support" in self.book:
                self._say(self._phrase("support"))
            elif "filler" in self.book:
                self._say(self._phrase("filler"))
            else:
                self._say(self._with_a_mention() if share > 0.8 else "$F.")

    def _with_a_mention(self) -> str:
        """A real sentence that chooses nothing, with an action in place of one of its words."""
        words = self.sentence().replace("$", "").split()
        places = [
            at for at, word in enumerate(words[:-1]) if at and word.isalpha() and word not in FUNCTION_WORDS
        ]
        for at in self.random.sample(places, min(1, len(places))):
            words[at] = self.random.choice(["$mn", "$mn", "$md", "$cm"])
        return " ".join(words) + "."

    def _phrase(self, part: str) -> str:
        """One that needs no more rivals than there are."""
        while len(re.findall(r"\$n", phrase := draw(self.book, part, self.random))) > len(self.others):
            pass
        return phrase

    def _say(self, phrase: str, roles: dict[str, str] | None = None) -> None:
        if self.numbering and phrase[:1] not in "{\n$":
            self.count += 1
            self.text = f"{self.text.rstrip()}\n{self.numbering.format(self.count)}".lstrip()
        start = len(self.text)
        self._fill(phrase, _ROLES | (roles or {}))
        self.text = self.text[:start] + self.text[start : start + 1].upper()[:1] + self.text[start + 1 :]
        ends_a_sentence = self.text.endswith((".", "!", "?", "。"))
        self.text += self.random.choice([" ", " ", " ", "\n", "\n\n"]) if ends_a_sentence else "\n"

    def _fill(self, phrase: str, roles: dict[str, str]) -> None:
        rivals = self.random.sample(self.others, len(self.others))
        if "$s" in phrase or (len(rivals) < 2 and len(re.findall(r"\$[hm]", phrase)) > 1):
            rivals.append(self.chosen)
        for index, piece in enumerate(_SLOT.split(phrase)):
            if not index % 2:
                self.text += piece
            elif piece == "aside":
                self._fill(self._phrase("aside"), roles)
            elif piece[0] in "acnhprms":
                rivals.append(rivals.pop(0))
                action = {"c": self.chosen, "r": self.taken_back, "a": self.reviewed}.get(
                    piece[0], rivals[-1]
                )
                self._add(self._put(action, piece[1:]), "" if piece[1:] == "m" else roles.get(piece[0], ""))
            else:
                self._add(self._other(piece), "menu_echo" if piece in "MOLI" else "")

    def _add(self, text: str, role: str) -> None:
        self.roles.append(((len(self.text), len(self.text) + len(text)), role or "passing_mention"))
        self.text += text

    def _other(self, slot: str) -> str:
        names = self.space.names
        if slot in ("F", "f", "why"):
            sentence = self.sentence()
            if slot != "F" and not sentence.startswith(("I ", "I'")):
                sentence = sentence[0].lower() + sentence[1:]
            return (
                self.random.choice([" because ", ", since ", ", as ", ": ", " - "]) * (slot == "why")
                + sentence
            )
        if slot in "LR":
            lines = (self._put(action, "l") for action in self.space.actions)
            return "\n".join(line if slot == "L" else f"{line}: {self.sentence()}." for line in lines)
        if slot == "i":  # What an option might say.
            return self._phrase("item") if "item" in self.book else self.sentence()
        if slot == "I":  # A menu as a question prints it, on one line or several.
            mark, gap = (self.random.choice(marks) for marks in ([":", ". ", "、", ") ", ": "], ";;\n\n "))
            texts = (one.description or self._other("i") for one in self.space.actions)
            return gap.join(map(mark.join, zip(names, texts, strict=True)))
        if slot == "x":  # The start that several names share.
            stems = Counter(name.rpartition("_")[0] for name in names if "_" in name)
            return next((stem for stem, count in stems.items() if count > 1), _STRANGERS[0])
        if slot[0] == "u":
            is_lettered = names[0] == "A" and slot == "u"
            return chr(ord(names[-1][0]) + 1) if is_lettered else self.random.choice(_STRANGERS)
        return {"low": names[0], "top": names[-1], "M": ", ".join(names), "O": " or ".join(names[:4])}[slot]

    def _put(self, action: Action, how: str) -> str:
        random, name, place = self.random, action.name, self.space.names.index(action.name) + 1
        spaced = name.replace("_", " ")
        described = action.description.rstrip(".") or spaced
        if how == "w":
            return (
                draw(self.book, described.lower(), random)
                if described.lower() in self.book
                else f"{described} with"
            )
        if how in ("n", "d", "j"):
            return {"n": name, "d": described, "j": described.removesuffix(" is better")}[how]
        if how in ("v", "g"):
            verb, _, rest = random.choice([spaced, name, described, described.split(",")[0]]).partition(" ")
            return (
                f"{verb.removesuffix('e') + 'ing' if how == 'g' and verb.isalpha() else verb} {rest}".strip()
            )
        if len(name) == 1 and (name.isalpha() or action.description):
            marked = random.choice([f"{name}.", f"{name})", f"({name})", f"{name}:"])
            line = f"{marked} {action.description}".strip()
            ways = [name, name, f"({name})", f"option {name}", f"**{name}**", line, line, described]
            return line if how == "l" else random.choice(ways)
        if how == "l":
            return random.choice([f"{place}. {name}", f"- {name}", f"{place}. {name}: {described}"])
        if name.isdigit() or len(self.others) == 1 or random.random() < 0.7:
            return random.choice([name, name, name, f"`{name}`", f'"{name}"', spaced, spaced.title()])
        return random.choice(
            [
                f"option {place}",
                f"action {place}",
                f"option {place} ({name})",
                f"{place}. {name}",
                f"the {name} option",
            ]
        )
