"""Hiding private text. A mask keeps a text's length, so spans into it stay valid."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from forensics.records.errors import InputError
from forensics.records.spaces import Decision, Space
from forensics.records.steps import Session, Step
from forensics.records.verdicts import Finding

BLOT = "*"
_WORD = re.compile(r"\w+")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]{1,3}(?=\d)")
_SHORTEST_PIECE = 4


class Mask:
    """Blots out whatever matches any of some regular expressions. With none, it changes nothing."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        try:
            self._patterns = [re.compile(pattern) for pattern in patterns]
        except re.error as failure:
            raise InputError(
                f"The pattern to redact is not a regular expression ({failure}): "
                "put a backslash before each special character."
            ) from None
        self._space = lru_cache(maxsize=64)(self._masked_space)
        self._secrets = lru_cache(maxsize=1)(self._find_secrets)

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def __call__(self, text: str) -> str:
        matches = self._matches(text)
        if not matches:
            return text
        characters = list(text)
        for match in matches:
            characters[match.start() : match.end()] = BLOT * len(match[0])
        return "".join(characters)

    def data(self, value: Any) -> Any:
        """Mask the strings in JSON-like data, and leave its keys alone."""
        if isinstance(value, str):
            return self(value)
        if isinstance(value, Mapping):
            return {key: self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        return value

    def session(self, session: Session) -> Session:
        return replace(session, source=self(session.source), group=self.data(session.group))

    def step(self, step: Step) -> Step:
        if not self:
            return step
        return replace(
            step,
            thought=self(step.thought),
            space=step.space and self._space(step.space),
            declared=self.data(step.declared),
            done_reason=self.data(step.done_reason),
            parser=self.data(step.parser),
            executed=self._action(step.executed, step),
            lost=self._quoting(step.lost, step),
            arguments=self.arguments(step.arguments, step),
            error=self._quoting(step.error, step),
            id=self.data(step.id),
            fields=self.data(step.fields),
            gold=self.arguments(step.gold, step),
        )

    def finding(self, finding: Finding) -> Finding:
        """The same verdict, with the thought masked wherever it is held or quoted."""
        if not self:
            return finding
        step, verdict = finding.step, finding.verdict
        proof = verdict.proof and replace(
            verdict.proof,
            text=self._quoting(verdict.proof.text, step),
            replaced=self._quoting(verdict.proof.replaced, step),
            masked=tuple(self._quoting(mention, step) for mention in verdict.proof.masked),
            altered=tuple(map(self, verdict.proof.altered)),
            action=self.name(verdict.proof.action, step),
        )
        return Finding(
            self.step(step),
            {
                name: replace(
                    reading,
                    action=self.name(reading.action, step),
                    detail=self._quoting(reading.detail, step),
                    passed_over=tuple(
                        (span, self.name(one, step), why) for span, one, why in reading.passed_over
                    ),
                    supported=(),
                    arguments=self.arguments(reading.arguments, step),
                    calls=(),
                )
                for name, reading in finding.readings.items()
            },
            replace(
                verdict,
                reason=self._quoting(verdict.reason, step),
                executed=self._action(verdict.executed, step),
                intended=self.name(verdict.intended, step),
                proof=proof,
                intended_arguments=self.arguments(verdict.intended_arguments, step),
                executed_arguments=self.arguments(verdict.executed_arguments, step),
            ),
        )

    def _masked_space(self, space: Space) -> Space:
        actions = tuple(
            replace(action, description=self(action.description), aliases=tuple(map(self, action.aliases)))
            for action in space.actions
        )
        return space if actions == space.actions else replace(space, actions=actions)

    def _matches(self, text: str) -> list[re.Match[str]]:
        return [match for pattern in self._patterns for match in pattern.finditer(text)]

    def _find_secrets(self, *logged: str) -> tuple[str, set[str]]:
        secrets = " ".join(match[0] for part in logged for match in self._matches(part)).casefold()
        secrets += f" {_BETWEEN_DIGITS.sub('', secrets)}"
        return secrets, set(_WORD.findall(secrets))

    def _action(self, action: str | None, step: Step) -> Any:
        """An action's name is the user's own; anything else that ran is a piece of logged text."""
        return self.name(action, step) if step.accepts(Decision.of(action)) else self._quoting(action, step)

    def name(self, name: str | None, step: Step) -> Any:
        """A free-form answer is logged text, and may be a secret in another spelling: 12,400 as 12400."""
        return self._quoting(name, step) if step.space and step.space.answer_type else name

    def arguments(self, value: Any, step: Step) -> Any:
        """Here keys and numbers are logged text too, and a parser may have cut a secret short."""
        if isinstance(value, Mapping):
            return {self(key): self.arguments(item, step) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.arguments(item, step) for item in value]
        masked = self._quoting(str(value), step)
        return value if masked == str(value) else masked

    def _quoting(self, text: str | None, step: Step) -> Any:
        """Mask a text that may quote `step`. A quotation can hold too little of a secret to match."""
        if text is None:
            return None
        secrets, words = self._secrets(step.thought, step.declared or "", step.executed or "")

        def blot(match: re.Match[str]) -> str:
            word = match[0].casefold()
            private = word in words or (len(word) >= _SHORTEST_PIECE and word in secrets)
            return BLOT * len(match[0]) if private else match[0]

        return _WORD.sub(blot, self(text))
