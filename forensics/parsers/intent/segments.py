"""Stage 1: set aside what is not the reply itself."""

import re
from typing import NamedTuple

from forensics.records import Span

_BLOCK = "think|thinking|thought|thoughts|reasoning|scratchpad|reflection|analysis"
_BLOCK_TAG = re.compile(rf"<(/?)(?:{_BLOCK})>|\[(/?)think\]|<\|(?:begin|(end))_of_thought\|>")
_ANSWER_TAG = re.compile(r"<\|?(?:action|answer|tool_call)\|?>[^<]{1,200}<[/|]")
_NEW_TURN = re.compile(
    r"\n[ \t*#>_`]*(?:observation|user|human|system|environment|customer|q|question|tool (?:result|output)"
    r"|instruction|operator|supervisor|teacher|judge|moderator|interviewer)"
    r"[ \t\d*_`]{0,8}:"
    r"|\n[ \t*#>=-]*(?:cycle|round|turn)[ \t]{1,8}\d+[ \t*:=-]*\r?\n"
    r"|<\|(?:im_start|im_end|eot_id|endoftext|user)\|>|<sep>|</s>|\[inst\]|<(?:observation|tool_response)>"
)
_MAX_TURNS = 4  # Each is read from the start, so a bound keeps reading time linear.


class Segments(NamedTuple):
    visible: str
    """The text with its reasoning blanked out."""
    reasoning: list[Span]
    unclosed: Span | None
    """The opening tag of a reasoning block that never closes."""
    turn_ends: list[int]
    """Where the model may have started to speak for someone else, and last the end of the text."""


def segment(text: str) -> Segments:
    blocks, unclosed = _reasoning_blocks(text)
    pieces, position = [], 0
    for start, end in blocks:
        pieces += [text[position:start], "\n" * (end - start)]
        position = end
    visible = "".join(pieces) + text[position:]
    turns = [match.start() for match in _NEW_TURN.finditer(visible)]
    return Segments(visible, blocks, unclosed, [*turns[:_MAX_TURNS], len(text)])


def _reasoning_blocks(text: str) -> tuple[list[Span], Span | None]:
    blocks: list[Span] = []
    opening = None
    for tag in _BLOCK_TAG.finditer(text):
        if not any(tag.groups()):
            opening = opening or tag.span()
        elif opening or not blocks:  # Some chat templates put the opening tag in the prompt.
            blocks.append((opening[0] if opening else 0, tag.end()))
            opening = None
    if opening is not None:
        # A complete answer tag ends the reasoning, even if the model forgot to.
        answer = _ANSWER_TAG.match(text, max(text.rfind("<", 0, text.rfind("<")), opening[1]))
        is_last = answer is not None and len(text[answer.end() :].split()) <= 1
        blocks.append((opening[0], answer.start() if answer and is_last else len(text)))
    return blocks, opening
