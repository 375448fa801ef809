"""What the stages hand to each other."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal


class Form(Enum):
    """How an action is referred to."""

    NAME = auto()
    SYMBOL = auto()
    """A name that is a letter or a number."""
    NUMBER = auto()
    """Its place in the list."""
    WORDING = auto()
    """Its description or an alias, word for word."""
    PARAPHRASE = auto()
    VAGUE = auto()
    """Words that fit several actions."""
    UNAVAILABLE = auto()
    NOTHING = auto()
    """"None", as the value of a field."""
    DOUBTFUL = auto()
    """Words that may or may not mean an action."""


class Stance(Enum):
    """What a sentence does with a mention. The values are the kinds that verdicts report."""

    FIELD = "field"
    """Given as the value of an action field."""
    CHOSEN = "chosen"
    LEANING = "leaning"
    """Favoured, in weaker words than a choice."""
    NEGATED = "negated"
    SUPPOSED = "hypothetical"
    PAST = "past"
    TAKEN_BACK = "revision"
    LISTED = "menu_echo"
    PASSING = "passing_mention"


COMMITTING = (Stance.FIELD, Stance.CHOSEN, Stance.LEANING)


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    """Word indices, end excluded."""
    form: Form
    action: str | None = None
    candidates: tuple[str, ...] = ()
    """The actions that a vague mention could mean, or that an unavailable one resembles."""
    is_code: bool = False
    """It cannot be ordinary prose: an identifier, or a letter with "option" or its description."""
    phrase: tuple[int, int] = (0, 0)
    """Its extent with the numbers and glosses that go with it, as in "option 5 (work faster)"."""
    number_mismatch: bool = False
    stance: Stance = Stance.PASSING
    stands_alone: bool = False
    """It opens its sentence, and no cue governs it."""
    link: Literal["and", "or", "then"] | None = None
    """How it is joined to the mention before it."""

    def __post_init__(self) -> None:
        self.phrase = (self.start, self.end)
