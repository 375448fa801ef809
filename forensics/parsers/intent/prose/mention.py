"""What the stages hand to each other."""

from dataclasses import dataclass
from enum import Enum, auto

from forensics.parsers.intent.syntax.markers import Marker
from forensics.records import Span


class Form(Enum):
    """How a decision is referred to."""

    NAME = auto()
    SYMBOL = auto()
    """A name that is a letter or a number."""
    NUMBER = auto()
    """Its place in the list."""
    WORDING = auto()
    """Its description or an alias, word for word."""
    PARAPHRASE = auto()
    ECHO = auto()
    """Some of its words, in any order."""
    OPPOSITE = auto()
    """The denial of its opposite: "do not agree"."""
    VALUE = auto()
    """A free-form answer."""
    VAGUE = auto()
    """Words that fit several actions."""
    UNAVAILABLE = auto()
    NOTHING = auto()
    """"None", as the value of a field."""
    DOUBTFUL = auto()
    """Words that may or may not mean an action."""
    SEVERAL = auto()
    """Two actions that are joined."""
    INABILITY = auto()
    REFUSAL = auto()
    WHOLE = auto()
    """The reply as a whole: its probability is that no other mention is the decision. It comes last."""


class Outcome(Enum):
    """What a mention stands for, if not an action."""

    FAULT = auto()
    UNCLEAR = auto()


FAULTS = {
    Form.VAGUE: "underspecified",
    Form.UNAVAILABLE: "unavailable_action",
    Form.NOTHING: "no_decision",
    Form.SEVERAL: "several_actions",
    Form.INABILITY: "no_decision",
    Form.REFUSAL: "refusal",
}
REMARKS = (Form.SEVERAL, Form.INABILITY, Form.REFUSAL, Form.WHOLE)
"""These may overlap other mentions, and their own words are not hidden from the scorer."""


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    """Word indices, end excluded."""
    form: Form
    action: str | None = None
    candidates: tuple[str, ...] = ()
    """Other actions that it could mean, or that an unavailable one resembles."""
    is_code: bool = False
    """It cannot be ordinary prose: an identifier, or a letter with "option" or its description."""
    phrase: tuple[int, int] = (0, 0)
    """Its extent with the numbers and glosses that go with it, as in "option 5 (work faster)"."""
    number_mismatch: bool = False
    traits: tuple[str, ...] = ()
    """What its finder knows of it, for the scorer."""
    marker: Marker | None = None
    """The answer marker in whose value it stands."""
    fills_marker: bool = False
    is_worked_out: bool = False
    """It is a value that the reply calculated, here or earlier."""
    is_new: bool = False
    """It is a value that the reply has not used before."""
    span: Span | None = None
    """Its characters, where they are not just those of its words."""

    def __post_init__(self) -> None:
        self.phrase = (self.start, self.end)

    @property
    def is_prose(self) -> bool:
        """It describes an action in ordinary words, rather than naming or numbering it."""
        return not (self.form in (Form.NAME, Form.VALUE) or self.is_short or self.is_code)

    @property
    def is_short(self) -> bool:
        return self.form is Form.NUMBER or self.form is Form.SYMBOL

    @property
    def meant(self) -> str | Outcome:
        return self.action or (Outcome.FAULT if self.form in FAULTS else Outcome.UNCLEAR)
