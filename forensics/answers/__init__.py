"""Free-form answers: how they are written, and when two are the same."""

from forensics.answers.spaces import (
    ANSWER_SPACES,
    AnswerSpace,
    MathSpace,
    NumberSpace,
    TextSpace,
    answer_space,
)

__all__ = ["ANSWER_SPACES", "AnswerSpace", "MathSpace", "NumberSpace", "TextSpace", "answer_space"]
