"""Two parsers on the same steps: how often they agree, and what switching would do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from forensics.analysis.diff.grading import Graded
from forensics.analysis.proportions import ALPHA, Rate


def agreement(first: str, second: str, steps: Sequence[Graded]) -> Rate:
    """Of the steps that both parsers answered, those where they gave the same action, or both gave none."""
    pairs = ((one.readings[first], one.readings[second]) for one in steps)
    return Rate.of(a.action == b.action for a, b in pairs if a.answered and b.answered)


@dataclass(frozen=True)
class Switch:
    """What would happen if the loop used `after` in place of `before`."""

    before: str
    after: str
    compared: int
    """The steps that chose an action, and on which both may be scored."""
    fixed: Sequence[Graded]
    broken: Sequence[Graded]
    unscored: Sequence[Graded]
    """The other steps whose action would change."""

    @classmethod
    def of(cls, before: str, after: str, steps: Sequence[Graded]) -> Self:
        compared, fixed, broken, unscored = 0, [], [], []
        for one in steps:
            old, new, meant = one.would_run(before), one.would_run(after), one.verdict.intended
            if meant is not None and before in one.grades and after in one.grades:
                compared += 1
                if old != meant == new:
                    fixed.append(one)
                elif old == meant != new:
                    broken.append(one)
            elif old != new and one.readings[before].answered and one.readings[after].answered:
                unscored.append(one)
        return cls(before, after, compared, fixed, broken, unscored)

    @cached_property
    def tested(self) -> Rate:
        """The fixes among the fixes and breaks. Runs on one seed repeat steps, which count once here."""
        fixed, broken = (
            len({(one.step.index, one.step.thought, one.step.declared) for one in steps})
            for steps in (self.fixed, self.broken)
        )
        return Rate(fixed, fixed + broken)

    @property
    def p_value(self) -> float | None:
        """McNemar's exact two-sided test; None when no step could be compared."""
        if not self.tested.total:
            return 1.0 if self.compared else None
        from scipy.stats import binomtest

        return float(binomtest(self.tested.hits, self.tested.total).pvalue)

    @property
    def conclusion(self) -> str:
        if self.p_value is None:
            return "cannot be scored without labels"
        if self.p_value < ALPHA:
            return "better" if 2 * self.tested.hits > self.tested.total else "worse"
        # Even if every change went one way, so few could not be told from chance.
        return "too few events to tell" if 2 * 0.5**self.tested.total >= ALPHA else "no clear difference"

    @property
    def changes(self) -> dict[str, Sequence[Graded]]:
        return {"fixed": self.fixed, "broken": self.broken, "unscored": self.unscored}

    def as_json(self) -> dict[str, Any]:
        pair = (self.before, self.after)
        return {
            "from": self.before,
            "to": self.after,
            "compared": self.compared,
            "distinct_changes": self.tested.total,
            "p_value": self.p_value,
            "conclusion": self.conclusion,
            **{name: [one.as_json(pair) for one in steps] for name, steps in self.changes.items()},
        }
