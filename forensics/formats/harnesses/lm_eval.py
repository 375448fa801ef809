"""The samples that lm-evaluation-harness writes with `--log_samples`."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile, zip_longest
from string import ascii_uppercase
from typing import Any, ClassVar

from forensics.files.rows import ABSENT, Fields, RowError, as_text, lookup
from forensics.formats.base import Format
from forensics.formats.spaces import choice_named, lettered, row_space
from forensics.records import InputError, Space, Step

_TARGETS = 200
"""How many are looked at to tell the type of the answers."""
_TAKES_FIRST = re.compile(r"(?:score|take)[-_]first")


class LmEval(Format):
    name = "lm-eval"
    rank = 2
    usual_mapping: ClassVar = {"thought": "resps.0.0", "action": "filtered_resps.0"}
    usual_gold = "target"
    usual_id = "doc_id"
    usual_split = "filter"
    """Each filter is a parser of its own, and has its own row for every document."""

    @staticmethod
    def recognises(fields: Fields) -> bool:
        return fields.keys() >= {"resps", "filtered_resps"}

    def steps(self, fields: Fields, index: int) -> Iterator[Step]:
        replies = lookup(fields, "resps.0")
        if isinstance(lookup(replies, "0"), list):
            raise InputError(
                f"{self.table.name} holds log-likelihoods, not replies, so nothing in it was parsed. "
                "Give the samples of a generate_until task."
            )
        if not (replies and isinstance(replies, list) and all(isinstance(one, str) for one in replies)):
            raise RowError("it has no reply at resps[0][0]")
        space = self.options.space or _choices(fields.get("doc")) or self._free_form
        mark = fields.get("exact_match") if len(replies) == 1 else None
        for at, (thought, parsed) in enumerate(
            zip_longest(replies, _parsed(fields, replies), fillvalue=ABSENT)
        ):
            # A filter that hands the reply on whole has parsed nothing.
            logged = parsed is not ABSENT and str(parsed).strip() != thought.strip()
            executed = choice_named(parsed, space) if logged else None
            facts = {"action_logged": logged, "marked_right": bool(mark) if mark in (0, 1) else None}
            yield self.step(index + at, fields, thought, space, executed=executed, **facts)

    @cached_property
    def _free_form(self) -> Space | None:
        targets = [row.fields.get("target") for row in islice(self.table, _TARGETS)]
        return self.space_by_targets(targets, "holds lm-eval samples that list no actions")


def _parsed(fields: Fields, replies: list[str]) -> list[Any]:
    """What the filter read in each reply, as far as the log says. One value for several may be a vote."""
    name, values = as_text(fields.get("filter")), lookup(fields, "filtered_resps.0")
    values = (values or [None]) if isinstance(values, list) else [values]
    may_be_a_vote = len(values) == 1 and len(set(replies)) > 1 and not _TAKES_FIRST.fullmatch(name)
    return [] if name == "none" or may_be_a_vote else values[: len(replies)]


def _choices(doc: Any) -> Space | None:
    """A document's options, in the layouts of the common multiple-choice tasks."""
    labels, texts = lookup(doc, "choices.label"), lookup(doc, "choices.text")
    if isinstance(labels, list) and isinstance(texts, list):
        # Tasks prompt with letters even where a question's own labels are digits.
        own = all(isinstance(label, str) and label.isalpha() for label in labels)
        return row_space(dict(zip(labels, texts, strict=False))) if own else lettered(texts)
    layouts = (
        [lookup(doc, f"choice{number}") for number in range(1, 27)],
        [lookup(doc, letter) for letter in ascii_uppercase],
        lookup(doc, "choices"),
        lookup(doc, "options"),
    )
    for layout in layouts:
        if isinstance(layout, list) and (options := list(takewhile(lambda text: text is not None, layout))):
            return lettered(options)
    return None
